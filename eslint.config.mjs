// Holds the pages' syntax, built-ins and browser APIs to Safari 12 over plain http.

import js from "@eslint/js";
import esx from "eslint-plugin-es-x";
import globals from "globals";
import { data, features, lacking, supported } from "./tests/lint/safari-12.mjs";

const message = "Safari 12 does not have this, or not over plain http.";

const missingGlobals = new Set([...lacking(data.api), ...lacking(data.api.Window), ...lacking(data.javascript.builtins)]);
const browser = Object.fromEntries(Object.entries(globals.browser).filter(([name]) => !missingGlobals.has(name)));

const missingOn = (object, part) => lacking(part).map((name) => ({ object, property: name.replace(/_static$/, ""), message }));

// The lint cannot tell an object's type. So a member of these types that Safari 12 lacks is refused on every object,
// unless Safari 12 has that name on another type, or the name is one plain word, which a game's own data might use.
const ELEMENTS = ["Node", "Element", "HTMLElement", "SVGElement", "HTMLFormElement", "HTMLInputElement", "HTMLDialogElement", "Blob"];
const everywhere = new Set(
  features(data.api).flatMap(([, api]) => features(api).flatMap(([name, member]) => (supported(member) ? [name] : []))),
);
const missingMembers = [...new Set(ELEMENTS.flatMap((name) => lacking(data.api[name])))].filter(
  (name) => /^[a-z]+[A-Z]\w*$/.test(name) && !everywhere.has(name),
);

export default [
  { ignores: [".venv/", "build/", "dist/"] },
  js.configs.recommended,
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  {
    files: ["**/*.js"],
    plugins: { "es-x": esx },
    languageOptions: { ecmaVersion: 2020, globals: browser },
    settings: { "es-x": { aggressive: true } },
    rules: {
      ...Object.fromEntries(
        // Leave out the rules against iterator helpers: they would also refuse the array methods of the same names.
        Object.entries(esx.configs["flat/restrict-to-es2018"].rules).filter(([rule]) => !rule.includes("no-iterator-prototype")),
      ),
      "es-x/no-regexp-lookbehind-assertions": "error",
      // Data may well have an `at` or a `with`, so only a call of one is refused, below.
      "es-x/no-array-prototype-at": "off",
      "es-x/no-array-prototype-with": "off",
      "es-x/no-string-prototype-at": "off",
      // Newer than ES2018, and in Safari 12.
      "es-x/no-array-prototype-flat": "off",
      "es-x/no-dynamic-import": "off",
      "es-x/no-import-meta": "off",
      "es-x/no-optional-catch-binding": "off",
      "es-x/no-string-prototype-trimstart-trimend": "off",
      "es-x/no-symbol-prototype-description": "off",

      "no-restricted-properties": [
        "error",
        ...missingOn("window", data.api.Window),
        ...missingOn("document", data.api.Document),
        ...missingOn("navigator", data.api.Navigator),
        ...missingOn("crypto", data.api.Crypto),
        ...missingOn("URL", data.api.URL),
        ...missingOn("Intl", data.javascript.builtins.Intl),
        { object: "navigator", property: "serviceWorker", message },
        { object: "crypto", property: "subtle", message },
        ...[...missingMembers, "animate"].map((property) => ({ property, message })),
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Use h(), so that names stay text." })),
      ],
      "no-restricted-syntax": [
        "error",
        { selector: "Literal[value=/^pointer(down|up|move|cancel|enter|leave|over|out)$/]", message },
        { selector: "CallExpression[callee.property.name=/^(at|with)$/]", message },
        {
          selector: "CallExpression[callee.name=/^tr(Plural|Context)?$/]:not([arguments.0.raw=/^\"/]), CallExpression[callee.name=/^tr(Plural|Context)$/]:not([arguments.1.raw=/^\"/])",
          message: "Write the message out in double quotes, so that `make catalogues` finds it.",
        },
        { selector: "Identifier[name=/^onpointer/]", message },
        { selector: "CallExpression[callee.name='h'][arguments.0.value='dialog']", message },
      ],
      eqeqeq: ["error", "smart"],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["**/old-browser.js"],
    languageOptions: { ecmaVersion: 5, sourceType: "script" },
    rules: { "no-var": "off" },
  },
];
