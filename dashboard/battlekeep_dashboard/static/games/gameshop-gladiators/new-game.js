import { fill, h } from "../../lib/dom.js";
import { tr } from "../../lib/language.js";
import { portrait } from "../arena/figure.js";
import { numberOf, range } from "../arena/parts.js";
import { autofill, field, menu, roster } from "../arena/roster.js";
import { LOOKS, TITLES } from "./art.js";

const KINDS = Object.keys(TITLES);
const FACES = [["", "?"], ...range(1, 6).map((face) => [face, face])];

export function form(root, shell, { last, remembered, knownPlayers }) {
  // The youngest stays chosen while a smaller count hides him, and the first player stands in.
  let youngest = last ? last.options.youngest : "p1";
  const youngestOf = (count) => (numberOf(youngest) <= count ? youngest : "p1");
  const menus = [];
  const known = (kind) => (remembered[kind] ? remembered[kind].signature : []);

  function card(entrant, place) {
    const kind = entrant.gladiator || KINDS.find((one) => menus.every((taken) => taken.value !== one));
    const id = `p${place + 1}`;
    const gladiator = menu(Object.entries(TITLES), kind);
    menus.push(gladiator);
    const picture = h("span", null, portrait(LOOKS[kind]));
    const dice = [menu(FACES), menu(FACES)];
    const offer = autofill(dice);
    offer(known(kind));
    gladiator.addEventListener("change", () => {
      fill(picture, portrait(LOOKS[gladiator.value]));
      offer(known(gladiator.value));
    });
    const radio = h("input", { type: "radio", name: "youngest", onclick: () => (youngest = id) });
    const youngestLine = h("div");
    return {
      picture,
      fields: [field(tr("Gladiator"), gladiator), h("div", { class: "arena-line" }, dice.map((select, n) => field(tr("Signature die {number}", { number: n + 1 }), select))), youngestLine],
      setCount(count) {
        fill(youngestLine, count > 2 && h("label", { class: "field" }, radio, tr("The youngest")));
        radio.checked = id === youngestOf(count);
      },
      read: () => ({ gladiator: gladiator.value, typed: dice.map((select) => Number(select.value)) }),
    };
  }

  function checked({ name, gladiator, typed }) {
    if (typed.filter(Boolean).length === 1) throw new Error(tr("Choose both dice of the {gladiator}'s Signature Move, or neither.", { gladiator: TITLES[gladiator] }));
    return { name, gladiator, signature: typed[0] ? typed : null };
  }

  const note = tr("Copy each Signature Move from its card, now or during the game. The tablet remembers it.");
  const players = roster(root, shell, { fewest: 2, most: KINDS.length, last, knownPlayers, note, card });
  return { read: () => ({ players: players().map(checked), options: { youngest: youngestOf(players().length) } }) };
}
