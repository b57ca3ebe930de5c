// The form for a new game: how many play, and a card for each.

import { fill, h } from "../../lib/dom.js";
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

/**
 * `card(entrant, place, count)` gives `{picture, fields, read}` for one player, less the name.
 * Returns a function that reads all the players.
 */
export function roster(root, { fewest, most, last, note, card }) {
  const counts = h("div", { class: "arena-buttons", role: "group", "aria-label": "How many players?" });
  const list = h("div", { class: "arena-entrants" });
  // Whoever is dropped by a smaller count comes back with a larger one.
  const entrants = last ? last.players.slice() : [];
  let readers = [];
  const read = () => readers.map((reader) => reader());

  function entry(place, count) {
    const entrant = entrants[place] || {};
    const unnamed = `Player ${place + 1}`;
    const name = nameInput(entrant.name === unnamed ? "" : entrant.name, unnamed);
    const own = card(entrant, place, count);
    readers.push(() => ({ name: name.value, ...own.read() }));
    return h(
      "div",
      { class: `panel arena-entrant seat-${place + 1}`, role: "group", "aria-label": unnamed },
      h("div", { class: "arena-line" }, own.picture, field("Name", name)),
      own.fields,
    );
  }

  function draw(count) {
    entrants.splice(0, readers.length, ...read());
    readers = [];
    const choice = (n) => h("button", { type: "button", class: "btn", "aria-pressed": String(n === count), "data-key": n, onclick: () => draw(n) }, n);
    fill(counts, range(fewest, most).map(choice));
    fill(list, range(0, count - 1).map((place) => entry(place, count)));
  }

  fill(root, h("div", { class: "panel arena-count" }, h("h3", null, "How many players?"), counts, h("p", null, note)), list);
  draw(entrants.length || fewest);
  return read;
}
