// The new-game form: the mode and the army as pictures, and then who plays.

import { fill, h } from "../../lib/dom.js";
import { shownName, tr, trContext, trPlural } from "../../lib/language.js";
import { pictureChoice } from "../../pages/picture-choice.js";
import { portrait } from "../../playset/art.js";
import { lostFigures } from "../../playset/picker.js";
import { ARMY_NAME, BUILT_IN, faceOf } from "../../playset/pieces.js";
import { field, menu, roster } from "../arena/roster.js";
import { MODES } from "./art.js";

const armyChoices = () => ({
  blue: { title: BUILT_IN ? tr("The castle") : shownName(ARMY_NAME.blue), art: () => portrait(faceOf("blue")) },
  red: { title: BUILT_IN ? tr("The camp") : shownName(ARMY_NAME.red), art: () => portrait(faceOf("red")) },
  both: { title: trContext("both armies", "Both"), art: () => [portrait(faceOf("blue")), portrait(faceOf("red"))] },
});
const SECONDS = [30, 60, 120, 180, 300];

function titledChoice(shell, label, byValue, value, onChoose) {
  const choices = Object.entries(byValue).map(([its, { title, text, art }]) => ({ value: its, title, detail: text, spoken: text && `${title}. ${text}`, picture: art() }));
  const { element, read } = pictureChoice(shell, { label, choices, value, onChoose });
  return { element: [h("h3", null, label), element], read };
}

export function form(root, shell, { last, knownPlayers }) {
  const before = (last && last.options) || {};
  const lastSeconds = before.seconds || 120;
  const lengths = Array.from(new Set([...SECONDS, lastSeconds])).sort((a, b) => a - b);
  const seconds = menu(lengths.map((length) => [length, trPlural("{count} second", "{count} seconds", length)]), lastSeconds);
  const secondsField = field(tr("Each go lasts"), seconds);
  const showSeconds = (chosen) => (secondsField.hidden = chosen !== "called");
  const mode = titledChoice(shell, tr("How to play"), MODES, before.mode || "clock", showSeconds);
  showSeconds(mode.read());
  const army = titledChoice(shell, tr("What to shoot at"), armyChoices(), before.army || "blue");
  const lost = lostFigures(before.left_out || []);
  const who = h("div");
  const note = tr("Type a name to keep your personal best.");
  const players = roster(who, shell, { fewest: 1, most: 4, last, knownPlayers, note, card: () => ({ read: () => ({}) }) });
  fill(root, h("div", { class: "tp-form" }, h("div", { class: "panel" }, mode.element, secondsField, army.element), who, lost.element));

  return {
    read: () => ({
      players: players(),
      options: { mode: mode.read(), army: army.read(), seconds: secondsField.hidden ? null : Number(seconds.value), left_out: lost.read() },
    }),
  };
}
