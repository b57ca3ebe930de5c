// Checks that the lint refuses code that Safari 12 cannot run, and accepts code that it can.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ESLint } from "eslint";
import stylelint from "stylelint";

const eslint = new ESLint();

async function scriptFaults(code, filePath = "battlekeep/demo/static/sample.js") {
  const [result] = await eslint.lintText(`export const sample = (a) => [a, ${code}];`, { filePath });
  return result.messages.map((found) => found.message);
}

async function styleFaults(code) {
  const { results } = await stylelint.lint({ code, codeFilename: "dashboard/sample.css" });
  return results[0].warnings.map((found) => found.text);
}

const NEW_SCRIPTS = [
  "a?.b",
  "a ?? 1",
  "(a ||= 1)",
  "class { b = 1; }",
  "/(?<=a)b/",
  "a.at(-1)",
  "a.with(0, 1)",
  "a.replaceAll('a', 'b')",
  "Object.fromEntries(a)",
  "Promise.allSettled(a)",
  "globalThis",
  "structuredClone(a)",
  "new ResizeObserver(a)",
  "crypto.randomUUID()",
  "navigator.wakeLock",
  "a.replaceChildren()",
  "a.showModal()",
  "a.addEventListener('pointerdown', a)",
];

const NEW_STYLES = [
  "a { display: flex; gap: 4px; }",
  "a { inset: 0; }",
  "a { aspect-ratio: 1; }",
  "a { width: clamp(1px, 2vw, 3px); }",
  "a { height: 100dvh; }",
  "a { overflow: clip; }",
  "a { user-select: none; }",
  "a { position: sticky; }",
  "a:focus-visible { top: 0; }",
  "a:has(b) { top: 0; }",
  "a { & b { top: 0; } }",
  "@container (min-width: 1px) { a { top: 0; } }",
  "@media (width < 600px) { a { top: 0; } }",
];

for (const code of NEW_SCRIPTS) test(`rejects ${code}`, async () => assert.notDeepEqual(await scriptFaults(code), []));
for (const code of NEW_STYLES) test(`rejects ${code}`, async () => assert.notDeepEqual(await styleFaults(code), []));

test("accepts what Safari 12 has", async () => {
  assert.deepEqual(await scriptFaults("import('./b.js'), { ...a }, a.at, a.flat().map(String), new EventSource(a), a.append(a)"), []);
  assert.deepEqual(await styleFaults("a { display: grid; grid-gap: 4px; width: calc(1px + 2vw); -webkit-user-select: none; user-select: none; }"), []);
});
