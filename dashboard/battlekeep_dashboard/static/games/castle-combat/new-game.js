// The new-game form: who plays, to what goal, with which dice and rules, and what this particular box holds.

import { die } from "../../lib/dice.js";
import { fill, h } from "../../lib/dom.js";
import { shieldTap } from "../../lib/double-tap.js";
import { shownName, tr, trPlural } from "../../lib/language.js";
import { knownPlayerButtons, setName } from "../../pages/known-players.js";
import { icon, portrait } from "../../playset/art.js";
import { button } from "../../playset/buttons.js";
import { lostFigures } from "../../playset/picker.js";
import { ARMIES, ARMY_NAME, armyOf, BUILT_IN, faceOf, FIGURES, isWalker } from "../../playset/pieces.js";
import { fairGoal } from "./fair-goal.js";
import { bonusPart, bothHaveGenerals, goalPart, minutesPart } from "./fair-options.js";
import { firstTo } from "./pictures.js";
import { typedName } from "./typed-name.js";

export const styles = ["/static/games/castle-combat/new-game.css"];

const ORDINARY = [1, 2, 3, 4, 5, 6];
const BATTLE = [1, 1, 1, 2, 2, 3];
const MOST_SPACES = 60;

const roleOf = (army) => (army === "red" ? tr("{side} attacks the castle", { side: ARMY_NAME.red }) : tr("{side} defends the castle", { side: ARMY_NAME.blue }));
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const option = (input, title, detail, art) => h("label", { class: "cc-option" }, input, h("span", null, title, " ", h("small", null, detail)), art);

/** The two players' names. Its element sends a `players-swapped` event when they change sides. */
function playersPart(shell, names, knownPlayers) {
  const inputs = {};
  const [red, blue] = ARMIES.map((army) => {
    const [value, side] = [typedName(names[army]), shownName(ARMY_NAME[army])];
    inputs[army] = h("input", { type: "text", maxlength: 40, placeholder: side, autocomplete: "off", autocapitalize: "words", value });
    const field = h("label", { class: "field" }, BUILT_IN ? roleOf(army) : side, inputs[army]);
    return h("div", { class: `cc-player cc-${army}` }, portrait(faceOf(army)), h("div", null, field, knownPlayerButtons(shell, inputs[army], knownPlayers)));
  });
  function swap() {
    shieldTap();
    const wasRed = inputs.red.value;
    setName(inputs.red, inputs.blue.value);
    setName(inputs.blue, wasRed);
    element.dispatchEvent(new Event("players-swapped"));
  }
  const element = h("div", { class: "cc-players" }, red, button({ key: "swap", art: icon("swap"), text: tr("Swap sides"), onclick: swap }), blue);
  const name = (army) => inputs[army].value.trim() || null;
  return { element, read: () => ({ red: name("red"), blue: name("blue") }) };
}

function dicePart(tableFaces, lastFaces) {
  // If the table file's dice are ordinary ones, offer the usual Battle Dice as the other choice.
  const kinds = [same(tableFaces, ORDINARY) ? BATTLE : tableFaces, ORDINARY];
  const wanted = same(lastFaces || tableFaces, ORDINARY) ? 1 : 0;
  const radios = kinds.map((_, n) => h("input", { type: "radio", name: "cc-dice", checked: n === wanted }));
  const element = h(
    "fieldset",
    null,
    h("legend", null, tr("Dice")),
    h(
      "div",
      { class: "cc-pair" },
      option(radios[0], tr("Battle Dice"), tr("Faces {numbers}", { numbers: kinds[0].join(", ") }), die(Math.max(...kinds[0]))),
      option(radios[1], tr("Ordinary dice"), tr("Faces 1 to 6"), die(6)),
    ),
  );
  return { element, read: () => ({ faces: kinds[radios.findIndex((radio) => radio.checked)] }) };
}

function pathPart(shell, table) {
  let saved = table.board;
  let counted = table.board_counted;
  const numbers = [
    [tr("Spaces on the path"), saved.spaces],
    [tr("First space of the Woods"), saved.woods[0]],
    [tr("Last space of the Woods"), saved.woods[1]],
  ].map(([name, value]) => ({ name, input: h("input", { type: "number", pattern: "[0-9]*", min: 1, value }) }));
  const right = h("input", { type: "checkbox" });
  const [first, last] = saved.woods;
  const asCounted = trPlural("Your path: {count} space, Woods {first} to {last}", "Your path: {count} spaces, Woods {first} to {last}", saved.spaces, { first, last });
  const howToCount = tr("Count from {side}'s end, and leave out the circles that the walkers start on.", { side: ARMY_NAME.red });
  const element = h(
    "details",
    { class: "panel", open: !counted, hidden: !FIGURES.some(isWalker) },
    h("summary", null, counted ? asCounted : tr("Count your path, just once")),
    h("p", null, howToCount, !counted && ` ${tr("These numbers are only a guess.")}`),
    h("div", { class: "cc-pair cc-numbers" }, numbers.map(({ name, input }) => h("label", { class: "field" }, name, input))),
    !counted && h("div", { class: "cc-guess" }, option(right, tr("The guess is right"), tr("Do not ask again"))),
  );

  /** The number in one of the three fields. If it is out of that range, the field is shown, and the error names it. */
  function numberIn({ name, input }, least, most, why = "") {
    const number = /^\d+$/.test(input.value) ? Number(input.value) : NaN;
    if (number >= least && number <= most) return number;
    element.open = true;
    input.focus();
    throw new Error(`${tr("{field}: type a whole number from {least} to {most}.", { field: name, least, most })} ${why}`.trim());
  }

  /** Saves the path if a player has changed or confirmed it. Otherwise the form asks again next time. */
  async function read() {
    const onThePath = tr("The Woods must lie on the path.");
    const spaces = numberIn(numbers[0], 1, MOST_SPACES);
    const start = numberIn(numbers[1], 1, spaces, onThePath);
    const woods = [start, numberIn(numbers[2], start, spaces, onThePath)];
    const board = { spaces, woods };
    if (!same([spaces, woods], [saved.spaces, saved.woods]) || (!counted && right.checked)) {
      await shell.post("/api/table", { board });
      [saved, counted] = [board, true];
    }
    return board;
  }
  return { element, read };
}

/** The folded options. Its heading shows each one that differs from the printed rules. `parts()` gives those inside. */
function folded(parts) {
  const summary = h("summary", null);
  const body = h("div");
  const element = h("details", { class: "panel cc-folded" }, summary, body);
  function showChosen() {
    const chosen = [].concat(...parts().map((part) => part.chosen()));
    const hint = [portrait(faceOf("red")), icon("clock")];
    fill(summary, tr("More choices"), " ", chosen.map(({ picture, title }) => h("span", { class: "cc-chosen" }, picture, title, " ")), chosen.length === 0 && hint);
  }
  function draw() {
    fill(body, parts().map((part) => part.element));
    showChosen();
  }
  return { element, draw, showChosen };
}

function generalIsDeadPart(before, onchange) {
  const title = tr("The General Is Dead");
  const box = h("input", { type: "checkbox", checked: Boolean(before.general_is_dead) && bothHaveGenerals(), onchange });
  const rule = option(box, title, tr("An army whose General falls rolls only one die"), portrait(faceOf("blue")));
  return {
    element: h("fieldset", { hidden: !bothHaveGenerals() }, h("legend", null, tr("Extra rule")), rule),
    read: () => box.checked,
    chosen: () => (box.checked ? [{ title, picture: portrait(faceOf("blue")) }] : []),
  };
}

/** The options for the printed rules. Like `freeFirePart`, it returns its `element`, and `read()` for the options. */
function classicPart(shell, before, lastDice, table) {
  const more = folded(() => [goal, minutes, bonus, { ...dice, chosen: () => [] }, rule]);
  const [goal, minutes, bonus] = [goalPart, minutesPart, bonusPart].map((part) => part(shell, before, more.showChosen));
  const dice = dicePart(table.dice.faces, lastDice && lastDice.faces);
  const rule = generalIsDeadPart(before, more.showChosen);
  const path = pathPart(shell, table);
  more.draw();
  return {
    element: h("div", { class: "cc-form" }, more.element, path.element),
    dice,
    swapBonus() {
      bonus.swap();
      more.showChosen();
    },
    read: async () => ({ goal: goal.read(), minutes: minutes.read(), bonus: bonus.read(), general_is_dead: rule.read(), board: await path.read() }),
  };
}

function freeFirePart(shell, before, lost) {
  const more = folded(() => [goal, minutes]);
  const offer = h("div", { class: "panel cc-fair", hidden: true });
  const minutes = minutesPart(shell, before, more.showChosen);
  let goal = goalPart(shell, before, showOffer);
  let sensed = [];

  function showOffer() {
    const playing = sensed.filter((figure) => !lost.read().includes(figure));
    const fair = fairGoal(playing, goal.read());
    more.showChosen();
    offer.hidden = !fair;
    if (!fair) return;
    function accept() {
      shieldTap();
      shell.say(tr("The first to hit {goal} wins.", { goal: fair }));
      goal = goalPart(shell, { goal: fair }, showOffer);
      more.draw();
      showOffer();
    }
    const [reds, blues] = ARMIES.map((army) => playing.filter((figure) => armyOf(figure) === army).length);
    const whoPlays = tr("Only figures with a sensor play: {reds} of {red}'s, and {blues} of {blue}'s.", { ...ARMY_NAME, reds, blues });
    fill(offer, h("p", null, whoPlays), button({ key: "fair", art: firstTo(fair), text: tr("Make it fair: first to {goal}", { goal: fair }), kind: "green big", onclick: accept }));
  }

  /** A sensor that reads hit counts too, since its target is about to be set again. */
  function noteSensors({ nodes }) {
    const inputs = [].concat(...Object.values(nodes).map((node) => Object.values(node.inputs)));
    sensed = FIGURES.filter((figure) => inputs.some(({ level, figures = [] }) => ["set", "hit"].includes(level) && figures.includes(figure)));
    showOffer();
  }

  more.draw();
  lost.element.addEventListener("click", showOffer);
  return {
    element: h("div", { class: "cc-form" }, offer, more.element),
    // If this request fails, the set-up screen still offers a fair goal.
    askWhoPlays: () => shell.get("/api/sensors").then(noteSensors, () => {}),
    read: () => ({ free_fire: true, goal: goal.read(), minutes: minutes.read() }),
  };
}

/** Each player's bonus in his last game with dice, by the army that he has now. */
function rememberedBonus(players, remembered) {
  const bonusOf = (army) => (remembered[players[army]] || {}).bonus || 0;
  return { red: bonusOf("red"), blue: bonusOf("blue") };
}

export function form(root, shell, { last, remembered, table, knownPlayers }) {
  const before = (last && last.options) || {};
  const players = playersPart(shell, (last && last.players) || {}, knownPlayers);
  const lost = lostFigures(before.left_out || []);
  // A goal or a clock from free fire does not carry over to the printed rules, nor the other way.
  const classic = classicPart(shell, before.free_fire ? { bonus: rememberedBonus(last.players, remembered) } : before, before.dice, table);
  const freeFire = freeFirePart(shell, before.free_fire ? before : {}, lost);
  let way = classic;
  players.element.addEventListener("players-swapped", classic.swapBonus);
  fill(root, h("div", { class: "cc-form" }, players.element, classic.element, freeFire.element, lost.element));

  return {
    playAs(options) {
      way = options.free_fire ? freeFire : classic;
      for (const part of [classic, freeFire]) part.element.hidden = part !== way;
      if (way === freeFire) freeFire.askWhoPlays();
    },
    read: async () => ({ players: players.read(), options: { left_out: lost.read(), dice: classic.dice.read(), ...(await way.read()) } }),
  };
}
