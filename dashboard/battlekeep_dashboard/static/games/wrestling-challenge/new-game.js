import { h } from "../../lib/dom.js";
import { portrait } from "../arena/figure.js";
import { field, nameInput, roster, suggestions } from "../arena/roster.js";
import { LOOKS } from "./art.js";

const WRESTLERS_EACH = { 2: 4, 3: 3, 4: 2 };
const KNOWN = "wrestling-known";

export function form(root, shell, { last, remembered }) {
  function card({ wrestlers = [] }, place, count) {
    const looks = LOOKS.slice(place * WRESTLERS_EACH[count], (place + 1) * WRESTLERS_EACH[count]);
    const names = looks.map((_, n) => nameInput(wrestlers[n], "From the card", { list: KNOWN }));
    return {
      fields: looks.map((look, n) => h("div", { class: "arena-line" }, portrait(look), field(`Wrestler ${n + 1}`, names[n]))),
      read: () => ({ wrestlers: names.map((name) => name.value) }),
    };
  }

  const note = "Deal the Wrestler cards and type their names. A wrestler with no name gets a stand-in.";
  const players = roster(root, { fewest: 2, most: 4, last, note, card });
  root.append(suggestions(KNOWN, Object.keys(remembered)));
  return { read: () => ({ players: players(), options: {} }) };
}
