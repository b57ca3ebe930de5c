// The form for a new game: how many play, and a card for each.

import { fill, h } from "../../lib/dom.js";
import { shownName, tr } from "../../lib/language.js";
import { knownPlayerButtons } from "../../pages/known-players.js";
import { range } from "./parts.js";

const LONGEST_NAME = 40;

export const field = (label, control) => h("label", { class: "field" }, label, control);

export const nameInput = (value, placeholder, more) =>
  h("input", { type: "text", value: value || "", placeholder, maxlength: LONGEST_NAME, autocomplete: "off", autocapitalize: "words", ...more });

/** `choices` are `[value, text]`. */
export const menu = (choices, chosen) =>
  h("select", null, choices.map(([value, text]) => h("option", { value, selected: String(value) === String(chosen) }, text)));

/** Names from earlier games, for an input whose `list` is `id`. */
export const suggestions = (id, names) => h("datalist", { id }, names.map((value) => h("option", { value })));

/** Returns `offer(values)`, which fills each control with its value, but never one that holds what a player typed. */
export function autofill(controls) {
  const typed = new Set();
  for (const control of controls) control.addEventListener("input", () => (control.value ? typed.add(control) : typed.delete(control)));
  return (values) =>
    controls.forEach((control, n) => {
      if (!typed.has(control)) control.value = n in values ? values[n] : "";
    });
}

/**
 * `card(entrant, place)` gives `{picture, fields, read, setCount}` for one player, less the name. `entrant` is whoever
 * had that place in the last game. `setCount(count)` is for a card that depends on how many play.
 * Returns a function that reads all the players.
 */
export function roster(root, shell, { fewest, most, last, knownPlayers, note, card }) {
  const counts = h("div", { class: "arena-buttons", role: "group", "aria-label": tr("How many players?") });
  const list = h("div", { class: "arena-entrants" });
  const entrants = last ? last.players : [];
  // Each card is made once, so what was typed in it is still there when a smaller count becomes a larger one again.
  const cards = [];
  let shown = [];

  function makeCard(place) {
    const entrant = entrants[place] || {};
    const stored = `Player ${place + 1}`;
    const unnamed = shownName(stored);
    const name = nameInput(entrant.name === stored ? "" : entrant.name, unnamed);
    const { picture, fields, read, setCount = () => {} } = card(entrant, place);
    const element = h(
      "div",
      { class: `panel arena-entrant seat-${place + 1}`, role: "group", "aria-label": unnamed },
      h("div", { class: "arena-line" }, picture, field(tr("Name"), name)),
      knownPlayerButtons(shell, name, knownPlayers),
      fields,
    );
    return { element, setCount, read: () => ({ name: name.value, ...read() }) };
  }

  function draw(count) {
    while (cards.length < count) cards.push(makeCard(cards.length));
    shown = cards.slice(0, count);
    const choice = (n) => h("button", { type: "button", class: "btn", "aria-pressed": String(n === count), "data-key": n, onclick: () => draw(n) }, n);
    fill(counts, range(fewest, most).map(choice));
    fill(list, shown.map((one) => one.element));
    shown.forEach((one) => one.setCount(count));
  }

  fill(root, h("div", { class: "panel arena-count" }, h("h3", null, tr("How many players?")), counts, h("p", null, note)), list);
  draw(entrants.length || fewest);
  return () => shown.map((one) => one.read());
}
