// The buttons that every game's winner banner has after its rematch.

import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";

export const otherGames = (shell) => [
  { label: "Free fire", art: h("img", { src: "/static/games/castle-combat/free-fire.svg", alt: "" }), onclick: () => shell.go("new/free-fire") },
  { label: "New game", art: icon("swords"), onclick: () => shell.go("new") },
];
