// Asks before a new game ends the one in play. Each answer is a picture, for a child who cannot read.

import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { gameIcon } from "./parts.js";

/** Returns the sheet. `onEnd` is called only if the player chooses to end the game. */
export function confirmEnding(shell, playingKind, onEnd) {
  function answer(style, words, picture, act, attrs) {
    function onclick() {
      sheet.close();
      act();
    }
    return h("button", { type: "button", class: `btn ${style}`, onclick, ...attrs }, h("span", { class: "ending-picture" }, picture), words);
  }
  const binned = h("span", { class: "ending-binned" }, gameIcon(playingKind), icon("bin"));
  const sheet = shell.sheet(
    "End the game you are playing?",
    h(
      "div",
      { class: "ending" },
      answer("green", "Keep playing", [gameIcon(playingKind), icon("play")], () => shell.go("play"), { autofocus: true }),
      answer("red", "End it, and start the new game", binned, onEnd),
    ),
  );
  return sheet;
}
