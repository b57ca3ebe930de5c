// Asks before the game is ended early. Each answer is a picture.

import { h } from "../../lib/dom.js";
import { icon } from "../../lib/icons.js";
import { button, openChoices } from "../../playset/buttons.js";

export function confirmFinish(shell) {
  const sheet = openChoices(shell, "Finish the game now?", (act) => [
    h("p", null, "The army that has lost fewer figures wins. Undo takes it back."),
    button({ key: "keep-playing", art: icon("play"), text: "Keep playing", kind: "green big", autofocus: true, onclick: () => sheet.close() }),
    button({ key: "finish-now", art: icon("cup"), text: "Finish, and see who won", kind: "primary big", onclick: () => act({ type: "finish" }) }),
  ]);
  shell.say("Finish the game now?");
  return sheet;
}
