// Asks before a new game replaces the one in play. Each answer is a picture, for a child who cannot read.

import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { tr } from "../lib/language.js";
import { gameIcon } from "./parts.js";

/** Returns the sheet. `onEnd` is called only if the player chooses the new game. */
export function confirmEnding(shell, playingKind, newKind, onEnd) {
  function answer(style, words, picture, act, attrs) {
    function onclick() {
      sheet.close();
      act();
    }
    return h("button", { type: "button", class: `btn ${style}`, onclick, ...attrs }, h("span", { class: "ending-picture" }, picture), words);
  }
  const sheet = shell.sheet(
    tr("Leave the game you are playing?"),
    h(
      "div",
      { class: "ending" },
      answer("green", tr("Keep playing"), [gameIcon(playingKind), icon("play")], () => shell.go("play"), { autofocus: true }),
      answer("primary", tr("Start the new game"), [gameIcon(newKind), icon("swords")], onEnd),
    ),
    h("p", { class: "ending-note" }, icon("cup"), tr("If you leave it, you can reopen it from History.")),
  );
  return sheet;
}
