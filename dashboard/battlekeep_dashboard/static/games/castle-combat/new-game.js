// The new-game form: who plays, with which dice and rules, and what this particular box holds.

import { die } from "../../lib/dice.js";
import { fill, h } from "../../lib/dom.js";
import { portrait } from "../../playset/art.js";
import { lostFigures } from "../../playset/picker.js";
import { ARMIES, ARMY_NAME, GENERALS } from "../../playset/pieces.js";

const ORDINARY = [1, 2, 3, 4, 5, 6];
const BATTLE = [1, 1, 1, 2, 2, 3];
const MOST_SPACES = 60;
const ROLE = { red: "attacks and goes first", blue: "defends the castle" };

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const option = (input, title, detail, art) => h("label", { class: "cc-option" }, input, h("span", null, title, " ", h("small", null, detail)), art);

function playersPart(names) {
  const inputs = {};
  const cards = ARMIES.map((army) => {
    const value = names[army] !== ARMY_NAME[army] && names[army];
    inputs[army] = h("input", { type: "text", maxlength: 40, placeholder: ARMY_NAME[army], autocomplete: "off", autocapitalize: "words", value });
    const field = h("label", { class: "field" }, `${ARMY_NAME[army]} ${ROLE[army]}`, inputs[army]);
    return h("div", { class: `cc-player cc-${army}` }, portrait(GENERALS[army]), field);
  });
  const name = (army) => inputs[army].value.trim() || ARMY_NAME[army];
  return { element: h("div", { class: "cc-pair" }, cards), read: () => ({ red: name("red"), blue: name("blue") }) };
}

function dicePart(tableFaces, lastFaces) {
  // A table file that already has ordinary dice still leaves a choice.
  const kinds = [same(tableFaces, ORDINARY) ? BATTLE : tableFaces, ORDINARY];
  const wanted = same(lastFaces || tableFaces, ORDINARY) ? 1 : 0;
  const radios = kinds.map((_, n) => h("input", { type: "radio", name: "cc-dice", checked: n === wanted }));
  const element = h(
    "fieldset",
    null,
    h("legend", null, "Dice"),
    h(
      "div",
      { class: "cc-pair" },
      option(radios[0], "Battle Dice", `Faces ${kinds[0].join(", ")}`, die(Math.max(...kinds[0]))),
      option(radios[1], "Ordinary dice", "Faces 1 to 6", die(6)),
    ),
  );
  return { element, read: () => ({ faces: kinds[radios.findIndex((radio) => radio.checked)] }) };
}

function pathPart(shell, table) {
  let saved = table.board;
  let counted = table.board_counted;
  const numbers = [
    ["Spaces on the path", saved.spaces],
    ["First space of the Woods", saved.woods[0]],
    ["Last space of the Woods", saved.woods[1]],
  ].map(([name, value]) => ({ name, input: h("input", { type: "number", pattern: "[0-9]*", min: 1, value }) }));
  const right = h("input", { type: "checkbox" });
  const element = h(
    "details",
    { class: "panel", open: !counted },
    h("summary", null, counted ? `Your path: ${saved.spaces} spaces, Woods ${saved.woods.join(" to ")}` : "Count your path, just once"),
    h("p", null, "Count from Red's end, and leave out the circles that the walkers start on.", !counted && " These numbers are only a guess."),
    h("div", { class: "cc-pair cc-numbers" }, numbers.map(({ name, input }) => h("label", { class: "field" }, name, input))),
    !counted && h("div", { class: "cc-guess" }, option(right, "The guess is right", "Do not ask again")),
  );

  /** The number in one of the three fields. If it is out of that range, the field is shown, and the error names it. */
  function numberIn({ name, input }, least, most, why = "") {
    const number = /^\d+$/.test(input.value) ? Number(input.value) : NaN;
    if (number >= least && number <= most) return number;
    element.open = true;
    input.focus();
    throw new Error(`${name}: type a whole number from ${least} to ${most}.${why}`);
  }

  /** An untouched guess is not saved as a count, so a start in a hurry is asked again next time. */
  async function read() {
    const onThePath = " The Woods must lie on the path.";
    const spaces = numberIn(numbers[0], 1, MOST_SPACES);
    const first = numberIn(numbers[1], 1, spaces, onThePath);
    const woods = [first, numberIn(numbers[2], first, spaces, onThePath)];
    const board = { spaces, woods };
    if (!same([spaces, woods], [saved.spaces, saved.woods]) || (!counted && right.checked)) {
      await shell.post("/api/table", { board });
      [saved, counted] = [board, true];
    }
    return board;
  }
  return { element, read };
}

export function form(root, shell, { last, table }) {
  const before = (last && last.options) || {};
  const players = playersPart((last && last.players) || {});
  const dice = dicePart(table.dice.faces, before.dice && before.dice.faces);
  const lost = lostFigures(before.left_out || []);
  const path = pathPart(shell, table);
  const generalIsDead = h("input", { type: "checkbox", checked: Boolean(before.general_is_dead) });
  const rule = option(generalIsDead, "The General Is Dead", "An army whose General falls rolls only one die", portrait("blue-general"));
  const rules = h("div", { class: "panel" }, dice.element, h("fieldset", null, h("legend", null, "Extra rule"), rule));
  fill(root, h("div", { class: "cc-form" }, players.element, rules, path.element, lost.element));

  return {
    async read() {
      const options = { general_is_dead: generalIsDead.checked, left_out: lost.read(), dice: dice.read(), board: await path.read() };
      return { players: players.read(), options };
    },
  };
}
