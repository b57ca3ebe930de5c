// The buttons that every game's winner banner has after its rematch.

import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { tr } from "../lib/language.js";

export const otherGames = (shell) => [
  { label: tr("Free fire"), art: h("img", { src: "/static/games/castle-combat/free-fire.svg", alt: "" }), onclick: () => shell.go("new/free-fire") },
  { label: tr("New game"), art: icon("swords"), onclick: () => shell.go("new") },
];
