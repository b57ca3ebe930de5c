// Stylelint's settings: they hold the pages' CSS to Safari 12.

import stylelint from "stylelint";
import { data, features, lacking, prefixed, supported } from "./safari-12.mjs";

const { properties, selectors, types } = data.css;

const NEEDS_PREFIX = features(properties).flatMap(([name, feature]) => (prefixed(feature) ? [name] : []));
// Safari 12 has `gap` for grids alone, and a stylesheet cannot show which boxes are grids: write `grid-gap`.
const GAPS = ["gap", "row-gap", "column-gap"];
// Ignoring these does no harm, and MDN lists `outline` as lacking only for how it follows rounded corners.
const HARMLESS = ["outline", "cursor", "text-size-adjust"];

const needsWebkitPrefix = stylelint.createPlugin("battlekeep/webkit-prefix", () => (root, result) => {
  root.walkDecls((node) => {
    const withPrefix = `-webkit-${node.prop}`;
    const needed = NEEDS_PREFIX.includes(node.prop) || (node.prop === "position" && node.value === "sticky");
    if (needed && !node.parent.some((other) => other.prop === withPrefix || other.value === `-webkit-${node.value}`)) {
      stylelint.utils.report({ ruleName: "battlekeep/webkit-prefix", result, node, message: `Safari 12 needs "${node}" with -webkit- too.` });
    }
  });
});

const within = (part) => features(part).flatMap(([name, feature]) => [[name, feature], ...within(feature)]);
const functions = within(types).filter(([, feature]) => /<code>[\w-]+\(\)<\/code>$/.test(feature.__compat.description ?? ""));
const oldFunctions = functions.filter(([, feature]) => supported(feature)).map(([name]) => name);

const newKeywords = (feature) =>
  features(feature).flatMap(([name, value]) =>
    /^[a-z-]+$/.test(name) && !supported(value) && name !== "sticky" ? [new RegExp(`(^|\\s)${name}($|\\s)`)] : [],
  );

export default {
  extends: "stylelint-config-recommended",
  plugins: [needsWebkitPrefix],
  rules: {
    "no-descending-specificity": null,
    "battlekeep/webkit-prefix": true,
    "property-disallowed-list": [...GAPS, ...lacking(properties).filter((name) => ![...NEEDS_PREFIX, ...HARMLESS].includes(name))],
    "declaration-property-value-disallowed-list": Object.fromEntries(
      features(properties).flatMap(([name, feature]) => (supported(feature) ? [[name, newKeywords(feature)]] : [])),
    ),
    "function-disallowed-list": functions.map(([name]) => name).filter((name) => !oldFunctions.includes(name)),
    "selector-pseudo-class-disallowed-list": lacking(selectors),
    "selector-pseudo-element-disallowed-list": lacking(selectors),
    "at-rule-disallowed-list": lacking(data.css["at-rules"]),
    "media-feature-name-disallowed-list": lacking(data.css["at-rules"].media),
    "media-feature-range-notation": "prefix",
    "unit-allowed-list": ["px", "em", "rem", "ch", "%", "vw", "vh", "vmin", "vmax", "fr", "s", "ms", "deg", "turn"],
    "max-nesting-depth": 0,
  },
};
