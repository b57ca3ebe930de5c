// The new-game form: the mode and the army as pictures, and then who plays.

import { fill, h } from "../../lib/dom.js";
import { portrait } from "../../playset/art.js";
import { lostFigures } from "../../playset/picker.js";
import { GENERALS } from "../../playset/pieces.js";
import { field, menu, roster } from "../arena/roster.js";
import { MODES } from "./art.js";

const ARMY_CHOICES = {
  blue: { title: "The castle", art: () => portrait(GENERALS.blue) },
  red: { title: "The camp", art: () => portrait(GENERALS.red) },
  both: { title: "Both", art: () => [portrait(GENERALS.blue), portrait(GENERALS.red)] },
};
const SECONDS = [30, 60, 120, 180, 300];

/** A row of picture buttons, of which one is pressed. */
function pictureChoice(label, choices, first, onChoose = () => {}) {
  let chosen = null;
  const buttons = new Map();
  function choose(value) {
    chosen = value;
    buttons.forEach((button, its) => button.setAttribute("aria-pressed", String(its === value)));
    onChoose(value);
  }
  for (const [value, { title, text, art }] of Object.entries(choices)) {
    const words = h("span", null, title, " ", text && h("small", null, text));
    buttons.set(value, h("button", { type: "button", class: "btn", onclick: () => choose(value) }, h("span", null, art()), words));
  }
  choose(first);
  return { element: [h("h3", null, label), h("div", { class: "tp-choices", role: "group", "aria-label": label }, Array.from(buttons.values()))], read: () => chosen };
}

export function form(root, shell, { last }) {
  const before = (last && last.options) || {};
  const lastSeconds = before.seconds || 120;
  const lengths = Array.from(new Set([...SECONDS, lastSeconds])).sort((a, b) => a - b);
  const seconds = menu(lengths.map((length) => [length, `${length} seconds`]), lastSeconds);
  const secondsField = field("Each go lasts", seconds);
  const mode = pictureChoice("How to play", MODES, before.mode || "clock", (chosen) => (secondsField.hidden = chosen !== "called"));
  const army = pictureChoice("What to shoot at", ARMY_CHOICES, before.army || "blue");
  const lost = lostFigures(before.left_out || []);
  const who = h("div");
  const note = "Type a name to keep your personal best.";
  const players = roster(who, { fewest: 1, most: 4, last, note, card: () => ({ read: () => ({}) }) });
  fill(root, h("div", { class: "tp-form" }, h("div", { class: "panel" }, mode.element, secondsField, army.element), who, lost.element));

  return {
    read: () => ({
      players: players(),
      options: { mode: mode.read(), army: army.read(), seconds: secondsField.hidden ? null : Number(seconds.value), left_out: lost.read() },
    }),
  };
}
