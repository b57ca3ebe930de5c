import { fill, h } from "../../lib/dom.js";
import { portrait } from "../arena/figure.js";
import { range } from "../arena/parts.js";
import { field, menu, roster } from "../arena/roster.js";
import { LOOKS, TITLES } from "./art.js";

const KINDS = Object.keys(TITLES);
const FACES = [["", "?"], ...range(1, 6).map((face) => [face, face])];

export function form(root, shell, { last, remembered }) {
  let youngest = last ? last.options.youngest : "p1";
  let taken = [];
  const known = (kind) => (remembered[kind] ? remembered[kind].signature : []);

  function card(entrant, place, count) {
    const kind = entrant.gladiator || KINDS.find((one) => !taken.slice(0, place).includes(one));
    taken = [...taken.slice(0, place), kind];
    const id = `p${place + 1}`;
    if (Number(youngest.slice(1)) > count) youngest = "p1";
    const gladiator = menu(Object.entries(TITLES), kind);
    const picture = h("span", null, portrait(LOOKS[kind]));
    const dice = [0, 1].map((n) => menu(FACES, (entrant.typed || known(kind))[n]));
    gladiator.addEventListener("change", () => {
      fill(picture, portrait(LOOKS[gladiator.value]));
      dice.forEach((select, n) => (select.value = known(gladiator.value)[n] || ""));
    });
    return {
      picture,
      fields: [
        field("Gladiator", gladiator),
        h("div", { class: "arena-line" }, dice.map((select, n) => field(`Signature die ${n + 1}`, select))),
        count > 2 &&
          h("label", { class: "field" }, h("input", { type: "radio", name: "youngest", checked: id === youngest, onchange: () => (youngest = id) }), "The youngest"),
      ],
      read: () => ({ gladiator: gladiator.value, typed: dice.map((select) => Number(select.value)) }),
    };
  }

  function checked({ name, gladiator, typed }) {
    if (typed.filter(Boolean).length === 1) throw new Error(`Choose both dice of the ${TITLES[gladiator]}'s Signature Move, or neither.`);
    return { name, gladiator, signature: typed[0] ? typed : null };
  }

  const note = "Copy each Signature Move from its card, now or during the game. The tablet remembers it.";
  const players = roster(root, { fewest: 2, most: KINDS.length, last, note, card });
  return { read: () => ({ players: players().map(checked), options: { youngest } }) };
}
