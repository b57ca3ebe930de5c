// Pages and games are fetched when they are first shown.

import { h } from "../lib/dom.js";

export const DEFAULT_KIND = "castle-combat";

const sheets = new Map();

function loadStyles(href) {
  if (!sheets.has(href)) {
    sheets.set(href, new Promise((onload, onerror) => document.head.append(h("link", { rel: "stylesheet", href, onload, onerror }))));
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
