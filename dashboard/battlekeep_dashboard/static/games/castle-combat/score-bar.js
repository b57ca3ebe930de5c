// The top of the view, to be read across a room: how each army is doing, whose turn it is, and the clock.

import { die } from "../../lib/dice.js";
import { h, redrawn } from "../../lib/dom.js";
import { shownName, tr, trContext, trPlural } from "../../lib/language.js";
import { icon, portrait } from "../../playset/art.js";
import { ARMIES, ARMY_NAME, armyOf, ENEMY, faceOf } from "../../playset/pieces.js";
import { resultWords } from "./victory.js";

const MOST_BALLS = 12;
const times = (count, draw) => Array.from({ length: count }, (_, n) => draw(n));

/** An army's count: how many of it stand or, in a race to fell so many, how many of the enemy it has felled. */
function countOf({ figures, options, phase, sitting_out: out }, army) {
  const playing = (side) => Object.keys(figures).filter((figure) => armyOf(figure) === side && !out.includes(figure));
  const { goal } = options;
  const isRace = phase !== "setup" && (typeof goal === "number" || (options.free_fire && goal === "army"));
  if (!isRace) return { count: playing(army).filter((figure) => figures[figure].standing).length, of: playing(army).length };
  const enemies = playing(ENEMY[army]);
  const of = goal === "army" ? enemies.length : Math.min(goal, enemies.length);
  return { isRace, count: Math.min(of, enemies.filter((figure) => !figures[figure].standing).length), of };
}

const GOALS = { army: tr("Hit them all"), general: tr("Hit the General") };
const goalWords = (goal) => GOALS[goal] || tr("First to {goal}", { goal });

function diceWords(count, bonus) {
  if (bonus) return trPlural("Rolls one die, plus {bonus}", "Rolls two dice, plus {bonus}", count, { bonus });
  return trPlural("Rolls one die", "Rolls two dice", count);
}

/** Built once, so that a hit redraws only the count. */
function armyCard(army) {
  const name = h("div", { class: "cc-name" });
  const pips = h("div", { class: "cc-pips", "aria-hidden": "true" });
  const dice = h("div", { class: "cc-dice", role: "img" });
  const count = document.createTextNode("");
  const strength = h("div", { class: "cc-strength" });
  const showName = redrawn(name, shownName);
  const showPips = redrawn(pips, (total) => times(total, () => h("i", null)));
  const showOutOf = redrawn(strength, ([isRace, total]) => {
    const sentence = isRace ? tr("{score} felled", { score: [count, h("small", null, `/${total}`)] }) : tr("{number} of {total} standing", { number: count, total });
    // The count is seen, and the words around it are only for a screen reader.
    return sentence.filter(Boolean).map((part) => (typeof part === "string" ? h("span", { class: "sr-only" }, part) : part));
  });
  function showCount(game) {
    const score = countOf(game, army);
    if (count.data !== String(score.count)) count.data = score.count;
    return score;
  }
  const showDice = redrawn(dice, ([count, bonus]) => {
    dice.setAttribute("aria-label", diceWords(count, bonus));
    return [times(2, (n) => h("span", { class: n < count ? "" : "cc-spent" }, die(3 - n))), bonus > 0 && h("b", { class: "cc-bonus" }, `+${bonus}`)];
  });
  return {
    element: h(
      "div",
      { class: `cc-army cc-${army}`, "data-army": army, role: "group", "aria-label": tr("{side}'s army", { side: ARMY_NAME[army] }) },
      portrait(faceOf(army)),
      h("div", { class: "cc-army-words" }, name, pips, dice),
      strength,
    ),
    showCount,
    update(game) {
      const score = showCount(game);
      showName(game.names[army]);
      showPips(score.of);
      pips.classList.toggle("cc-race", Boolean(score.isRace));
      Array.from(pips.children).forEach((pip, n) => pip.classList.toggle("cc-spent", n >= score.count));
      dice.hidden = game.options.free_fire;
      showDice([game.armies[army].dice, game.options.bonus[army] || 0]);
      showOutOf([score.isRace, score.of]);
    },
  };
}

function turnSummary(game) {
  const { phase, turn, names, roll, points, options } = game;
  if (phase === "setup") {
    const detail = options.free_fire || options.goal !== "army" ? goalWords(options.goal) : trContext("small, under the heading Set up", "the battlefield");
    return { title: trContext("heading, while the figures are being set", "Set up"), detail };
  }
  if (phase === "paused") return { title: tr("Paused"), detail: tr("Nothing counts now") };
  if (phase === "over") return { army: game.winner, title: resultWords(game) };
  if (options.free_fire) return { title: tr("Free fire!"), detail: goalWords(options.goal) };
  if (!turn) return { army: "red", title: shownName(names.red), doing: "starting" };
  const turnOf = { army: turn, title: shownName(names[turn]), dice: roll && roll.dice };
  if (!roll || roll.total === null) return { ...turnOf, doing: game.moving ? "marching" : "firing" };
  // A miss may go uncounted, so the points left are sure only once there are none.
  if (!game.counting && points > 0) return { ...turnOf, doing: "rolled", rolled: roll.bonus ? `${roll.total} + ${roll.bonus}` : roll.total };
  return { ...turnOf, detail: roll.bonus ? `${roll.total} + ${roll.bonus}` : tr("Battle Points"), points, of: roll.total + roll.bonus };
}

const DOING = {
  starting: (name) => tr("{name} rolls first", { name }),
  marching: (name) => tr("{name} is marching", { name }),
  firing: (name) => tr("{name} is firing", { name }),
  rolled: (name, total) => tr("{name} rolled {total}", { name, total }),
};

/** The words before and after the player's name, which has a line to itself. */
function aroundName(doing, rolled) {
  const name = {};
  const sentence = DOING[doing](name, rolled);
  const place = sentence.indexOf(name);
  return [sentence.slice(0, place), sentence.slice(place + 1)].map((words) => words.join("").trim());
}

/** The big gold number always means points left. While that is not known, the roll is shown as "rolled 5". */
function turnBanner({ army, title, detail, doing, rolled, points, of, dice }) {
  const [above, below] = doing ? aroundName(doing, rolled) : ["", detail];
  const balls = of <= MOST_BALLS && times(of, (n) => h("span", { class: n < points ? "" : "cc-spent" }, icon("ball")));
  const beside = h("span", { class: balls ? "cc-balls" : "cc-dice", "aria-hidden": "true" }, balls || (dice && dice.map((value) => die(value))));
  return h(
    "div",
    { class: `cc-banner cc-${army || "nobody"}` },
    h(
      "div",
      { class: "cc-banner-words" },
      above && [h("div", { class: "cc-detail" }, above), " "],
      h("div", { class: "cc-name" }, title),
      " ",
      h("div", { class: rolled === undefined ? "cc-detail" : "cc-detail cc-rolled" }, h("span", null, below), beside),
    ),
    " ",
    points !== undefined && h("div", { class: "cc-points" }, String(points)),
  );
}

/** The time left. Most games have no clock, so its code is fetched only for one that has. */
function gameClock(shell) {
  const time = h("div", { class: "cc-time", role: "timer", "aria-label": tr("Time left") });
  const lastRound = h("small", null, trContext("the final round", "Last round"));
  const element = h("div", { class: "cc-clock", hidden: true }, time, lastRound);
  let loaded = null;
  return {
    element,
    update({ clock, time_up: timeUp, phase }) {
      element.hidden = !clock;
      lastRound.hidden = !timeUp || phase === "over";
      if (!clock) return;
      // The hub speaks its warning at the same moment.
      const warningMs = clock.limit_ms >= 120000 ? 60000 : 10000;
      loaded = loaded || import("../../lib/clock.js").then(({ playClock }) => playClock(time, shell, warningMs));
      loaded.then((show) => show(clock), () => (time.textContent = "?"));
    },
  };
}

export function createScoreBar(shell) {
  const clock = gameClock(shell);
  const goal = h("div", { class: "cc-goal", role: "img", "aria-label": goalWords("general") }, portrait(faceOf("blue")), icon("burst"));
  const [red, blue] = ARMIES.map(armyCard);
  const turn = h("div", { class: "cc-turn", role: "status" });
  const showTurn = redrawn(turn, turnBanner);
  const element = h("div", { class: "cc-score-bar" }, red.element, goal, turn, clock.element, blue.element);
  return {
    element,
    showCounts: (game) => [red, blue].forEach((card) => card.showCount(game)),
    update(game) {
      red.update(game);
      blue.update(game);
      goal.hidden = game.options.goal !== "general";
      clock.update(game);
      element.classList.toggle("cc-crowded", !goal.hidden || Boolean(game.clock) || ARMIES.some((army) => game.options.bonus[army]));
      showTurn(turnSummary(game));
    },
  };
}
