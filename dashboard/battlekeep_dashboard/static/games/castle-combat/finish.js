// Asks before the game is ended early. Each answer is a picture.

import { h } from "../../lib/dom.js";
import { icon } from "../../lib/icons.js";
import { tr } from "../../lib/language.js";
import { button, openChoices } from "../../playset/buttons.js";

export function confirmFinish(shell) {
  const title = tr("Finish the game now?");
  const sheet = openChoices(shell, title, (act) => [
    h("p", null, tr("The army that has lost fewer figures wins. Undo takes it back.")),
    button({ key: "keep-playing", art: icon("play"), text: tr("Keep playing"), kind: "green big", autofocus: true, onclick: () => sheet.close() }),
    button({ key: "finish-now", art: icon("cup"), text: tr("Finish, and see who won"), kind: "primary big", onclick: () => act({ type: "finish" }) }),
  ]);
  shell.say(title);
  return sheet;
}
