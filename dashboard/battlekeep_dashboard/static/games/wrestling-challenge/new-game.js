import { fill, h } from "../../lib/dom.js";
import { tr } from "../../lib/language.js";
import { portrait } from "../arena/figure.js";
import { range } from "../arena/parts.js";
import { field, nameInput, roster, suggestions } from "../arena/roster.js";
import { LOOKS } from "./art.js";

const WRESTLERS_EACH = { 2: 4, 3: 3, 4: 2 };
const KNOWN = "wrestling-known";

export function form(root, shell, { last, remembered, knownPlayers }) {
  function card({ wrestlers = [] }, place) {
    const names = range(0, WRESTLERS_EACH[2] - 1).map((n) => nameInput(wrestlers[n], tr("From the card"), { list: KNOWN }));
    const lines = h("div");
    let dealt = [];
    return {
      fields: lines,
      setCount(count) {
        dealt = names.slice(0, WRESTLERS_EACH[count]);
        const line = (name, n) => h("div", { class: "arena-line" }, portrait(LOOKS[place * dealt.length + n]), field(tr("Wrestler {number}", { number: n + 1 }), name));
        fill(lines, dealt.map(line));
      },
      read: () => ({ wrestlers: dealt.map((name) => name.value) }),
    };
  }

  const note = tr("Deal the Wrestler cards and type their names. A wrestler with no name gets a stand-in.");
  const players = roster(root, shell, { fewest: 2, most: 4, last, knownPlayers, note, card });
  root.append(suggestions(KNOWN, Object.keys(remembered)));
  return { read: () => ({ players: players(), options: {} }) };
}
