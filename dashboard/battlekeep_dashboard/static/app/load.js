// Pages and games are fetched when they are first shown.

import { h } from "../lib/dom.js";

export const DEFAULT_KIND = "castle-combat";

const sheets = new Map();

/** Several pages and games use one shared sheet. A second copy would come after the sheets that override it, and undo their rules. */
function dropRepeatedSheets() {
  const earlier = new Set();
  function visit(sheet) {
    if (earlier.has(sheet.href)) sheet.disabled = true;
    earlier.add(sheet.href);
    for (const rule of Array.from(sheet.cssRules).filter((one) => one.styleSheet)) {
      if (earlier.has(rule.styleSheet.href)) sheet.deleteRule(Array.from(sheet.cssRules).indexOf(rule));
      else visit(rule.styleSheet);
    }
  }
  Array.from(document.styleSheets).forEach(visit);
}

function loadStyles(href) {
  if (!sheets.has(href)) {
    const loaded = new Promise((onload, onerror) => document.head.append(h("link", { rel: "stylesheet", href, onload, onerror })));
    sheets.set(href, loaded.then(dropRepeatedSheets));
  }
  return sheets.get(href);
}

export const gameFile = (kind, name) => `/static/games/${encodeURIComponent(kind)}/${name}`;

/** A module, once that style sheet is in, and any `styles` that the module lists. */
async function load(path, sheet) {
  const [module] = await Promise.all([import(path), loadStyles(sheet)]);
  await Promise.all((module.styles || []).map(loadStyles));
  return module;
}

export const loadGame = (kind, name) => load(gameFile(kind, `${name}.js`), gameFile(kind, "view.css"));

export const loadPage = (name) => load(`../pages/${name}.js`, "/static/pages/pages.css");
