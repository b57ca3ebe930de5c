// Those who have played before, as one button each under a name's field. It needs new.css.

import { h } from "../lib/dom.js";
import { saysNames } from "../app/voice.js";

const MOST_SHOWN = 6;
const COLOURS = 6;

/** A child who cannot read his name knows its first letter, and its colour is the same in every form. */
function initial(name) {
  const letters = Array.from(name);
  const colour = letters.reduce((sum, letter) => sum + letter.toLowerCase().codePointAt(0), 0) % COLOURS;
  return h("span", { class: `initial initial-${colour}`, "aria-hidden": "true" }, letters[0].toUpperCase());
}

/** Fills a name's field, as typing would. */
export function setName(input, name) {
  input.value = name;
  input.dispatchEvent(new Event("input"));
}

/**
 * The buttons that fill `input`, or false if nobody is known. A player who already has another place in the form
 * changes places with whoever is here, and the form then gets a `players-swapped` event.
 */
export function knownPlayerButtons(shell, input, knownPlayers) {
  const names = knownPlayers.slice(0, MOST_SHOWN);
  const holds = (field, name) => field.value.trim().toLowerCase() === name.toLowerCase();

  function pick(name) {
    const other = Array.from(input.form.querySelectorAll("[data-player]")).find((field) => field !== input && holds(field, name));
    if (other) {
      setName(other, holds(input, name) ? "" : input.value);
      input.dispatchEvent(new Event("players-swapped", { bubbles: true }));
    }
    setName(input, name);
    if (saysNames()) shell.say(name);
  }

  const buttons = names.map((name) => h("button", { type: "button", class: "btn", onclick: () => pick(name) }, initial(name), h("span", null, name)));
  const showPressed = () => buttons.forEach((button, n) => button.setAttribute("aria-pressed", String(holds(input, names[n]))));
  input.setAttribute("data-player", "");
  input.addEventListener("input", showPressed);
  showPressed();
  return names.length > 0 && h("div", { class: "known-players" }, buttons);
}
