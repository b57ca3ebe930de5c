// The top of the view, to be read across a room: both armies' strength, and whose turn it is.

import { die } from "../../lib/dice.js";
import { h, redrawn } from "../../lib/dom.js";
import { icon, portrait } from "../../playset/art.js";
import { ARMIES, ARMY_NAME, armyOf, GENERALS } from "../../playset/pieces.js";

const MOST_BALLS = 12;
const times = (count, draw) => Array.from({ length: count }, (_, n) => draw(n));

/** Built once, so that a hit redraws only the count. */
function armyCard(army) {
  const name = h("div", { class: "cc-name" });
  const pips = h("div", { class: "cc-pips", "aria-hidden": "true" });
  const dice = h("div", { class: "cc-dice", role: "img" });
  const strength = h("div", { class: "cc-strength" });
  const showName = redrawn(name, String);
  const showPips = redrawn(pips, (total) => times(total, () => h("i", null)));
  const showStrength = redrawn(strength, ([standing, total]) => [String(standing), h("span", { class: "sr-only" }, ` of ${total} standing`)]);
  const showDice = redrawn(dice, (count) => {
    dice.setAttribute("aria-label", count === 1 ? "Rolls one die" : "Rolls two dice");
    return times(2, (n) => h("span", { class: n < count ? "" : "cc-spent" }, die(3 - n)));
  });
  return {
    element: h(
      "div",
      { class: `cc-army cc-${army}`, "data-army": army, role: "group", "aria-label": `${ARMY_NAME[army]}'s army` },
      portrait(GENERALS[army]),
      h("div", { class: "cc-army-words" }, name, pips, dice),
      strength,
    ),
    update(game) {
      const own = Object.keys(game.figures).filter((figure) => armyOf(figure) === army);
      const standing = own.filter((figure) => game.figures[figure].standing).length;
      showName(game.players[army]);
      showPips(own.length);
      Array.from(pips.children).forEach((pip, n) => pip.classList.toggle("cc-spent", n >= standing));
      showDice(game.armies[army].dice);
      showStrength([standing, own.length]);
    },
  };
}

function turnSummary(game) {
  const { phase, turn, players, roll, points } = game;
  if (phase === "setup") return { title: "Set up", detail: "the battlefield" };
  if (phase === "paused") return { title: "Paused", detail: "Nothing counts now" };
  if (phase === "over" && !game.settled) return { title: "All down?", detail: "Hands off the table…" };
  if (phase === "over") return { army: game.winner, title: `${players[game.winner]} wins!` };
  if (!turn) return { army: "red", title: players.red, detail: "rolls first" };
  const turnOf = { army: turn, title: players[turn], dice: roll && roll.dice };
  if (!roll || roll.total === null) return { ...turnOf, detail: game.moving ? "is marching" : "is firing" };
  if (!game.counting) return { ...turnOf, rolled: roll.total };
  return { ...turnOf, detail: "Battle Points", points, of: roll.total };
}

/** The big gold number always means points left. While points are not counted, the roll is shown as "rolled 5". */
function turnBanner({ army, title, detail, rolled, points, of, dice }) {
  const balls = of <= MOST_BALLS && times(of, (n) => h("span", { class: n < points ? "" : "cc-spent" }, icon("ball")));
  const beside = h("span", { class: balls ? "cc-balls" : "cc-dice", "aria-hidden": "true" }, balls || (dice && dice.map((value) => die(value))));
  return h(
    "div",
    { class: `cc-banner cc-${army || "nobody"}` },
    h(
      "div",
      { class: "cc-banner-words" },
      h("div", { class: "cc-name" }, title),
      " ",
      h("div", { class: rolled === undefined ? "cc-detail" : "cc-detail cc-rolled" }, h("span", null, rolled === undefined ? detail : `rolled ${rolled}`), beside),
    ),
    " ",
    points !== undefined && h("div", { class: "cc-points" }, String(points)),
  );
}

export function createScoreBar() {
  const [red, blue] = ARMIES.map(armyCard);
  const turn = h("div", { class: "cc-turn", role: "status" });
  const showTurn = redrawn(turn, turnBanner);
  return {
    element: h("div", { class: "cc-score-bar" }, red.element, turn, blue.element),
    update(game) {
      red.update(game);
      blue.update(game);
      showTurn(turnSummary(game));
    },
  };
}
