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

/** One of a game's modules, once its styles are in. */
export async function loadGame(kind, name) {
  const [module] = await Promise.all([import(gameFile(kind, `${name}.js`)), loadStyles(gameFile(kind, "view.css"))]);
  return module;
}

/** One of the shell's pages, once the `styles` that it lists are in. */
export async function loadPage(name) {
  const [module] = await Promise.all([import(`../pages/${name}.js`), loadStyles("/static/pages/pages.css")]);
  await Promise.all((module.styles || []).map(loadStyles));
  return module;
}
