// The new-game form's goal, minutes and bonus, each chosen by picture.

import { h, s } from "../../lib/dom.js";
import { tr, trContext, trPlural } from "../../lib/language.js";
import { pictureChoice } from "../../pages/picture-choice.js";
import { at, icon, INK, picture, portrait, soldier, sprite } from "../../playset/art.js";
import { ARMIES, ARMY_NAME, faceOf, figuresIn, GENERALS } from "../../playset/pieces.js";
import { firstTo } from "./pictures.js";

const GOALS = [3, 5, 7, 10];
const MINUTES = [1, 2, 5, 10, 20, 30];
const BONUSES = [0, 1, 2, 3, 5];

/** The usual numbers, and any other that is asked for, such as the last game's. */
const including = (usual, ...others) => Array.from(new Set([...usual, ...others.filter((n) => typeof n === "number")])).sort((a, b) => a - b);

function goalChoice(value) {
  if (value === "general") return { value, title: tr("The General"), spoken: tr("Hit the General to win."), picture: ARMIES.map((army) => portrait(faceOf(army))) };
  if (value !== "army") return { value, title: tr("First to {goal}", { goal: value }), spoken: tr("The first to hit {goal} wins.", { goal: value }), picture: firstTo(value) };
  const blues = figuresIn("blue");
  const crowd = [[-34, -12], [0, -16], [34, -12], [-17, 2], [17, 2]].map(([x, y], n) => at({ x, y, size: 0.85 }, soldier(blues[n % blues.length])));
  return { value, title: tr("Whole army"), spoken: tr("Hit them all to win."), picture: picture("-56 -70 112 74", crowd) };
}

/** A clock's face, with that many minutes coloured in. */
function minutesChoice(value) {
  if (value === null) return { value, title: tr("No clock"), picture: picture("-24 -24 48 48", sprite("clock"), at({ x: 13, y: 13 }, sprite("no"))) };
  const angle = (Math.min(value, 59.9) * Math.PI) / 30;
  const slice = `M0 0V-19A19 19 0 ${Number(angle > Math.PI)} 1 ${19 * Math.sin(angle)} ${-19 * Math.cos(angle)}z`;
  const face = [s("circle", { r: 20, fill: "#fff", stroke: INK, "stroke-width": 3 }), s("path", { d: slice, fill: "#e8590c" })];
  return { value, title: trPlural("{count} minute", "{count} minutes", value), picture: picture("-24 -24 48 48", face) };
}

function bonusChoice(value) {
  if (value === 0) return { value, title: trContext("no extra shots", "None"), spoken: tr("No extra shots."), picture: icon("no") };
  const balls = Array.from({ length: Math.min(value, 5) }, (_, n) => at({ x: (n - (Math.min(value, 5) - 1) / 2) * 17, y: n % 2 ? 7 : -7 }, sprite("ball")));
  return { value, title: `+${value}`, spoken: trPlural("{count} extra shot each turn.", "{count} extra shots each turn.", value), picture: picture("-46 -22 92 44", balls) };
}

const titled = (title, choice, style = "") => h("div", { class: `cc-titled ${style}` }, h("h3", null, title), choice.element);

export const bothHaveGenerals = () => ARMIES.every((army) => GENERALS[army]);

/** Each of these parts takes the options to begin with. This one offers only goals that the playset allows. */
export function goalPart(shell, { goal = "army" }, onChoose) {
  const label = tr("How to win");
  const smallerArmy = Math.min(...ARMIES.map((army) => figuresIn(army).length));
  const goals = ["army", ...(bothHaveGenerals() ? ["general"] : []), ...including(GOALS, goal).filter((count) => count <= smallerArmy)];
  const choice = pictureChoice(shell, { label, choices: goals.map(goalChoice), value: goals.includes(goal) ? goal : "army", onChoose });
  return { ...choice, element: titled(label, choice), chosen: () => (choice.read() === "army" ? [] : [goalChoice(choice.read())]) };
}

export function minutesPart(shell, { minutes = null }, onChoose) {
  const label = tr("How long");
  const choice = pictureChoice(shell, { label, choices: [null, ...including(MINUTES, minutes)].map(minutesChoice), value: minutes, onChoose });
  return { ...choice, element: titled(label, choice), chosen: () => (choice.read() === null ? [] : [minutesChoice(choice.read())]) };
}

export function bonusPart(shell, { bonus = {} }, onChoose) {
  const label = (army) => tr("Extra Battle Points for {side}", { side: ARMY_NAME[army] });
  const values = including(BONUSES, ...Object.values(bonus));
  const rows = ARMIES.map((army) => pictureChoice(shell, { label: label(army), choices: values.map(bonusChoice), value: bonus[army] || 0, onChoose }));
  const given = () => ARMIES.map((army, n) => [army, rows[n].read()]).filter(([, points]) => points > 0);
  return {
    element: ARMIES.map((army, n) => titled([portrait(faceOf(army)), label(army)], rows[n], `cc-bonus-for cc-${army}`)),
    read: () => Object.assign({}, ...given().map(([army, points]) => ({ [army]: points }))),
    chosen: () => given().map(([army, points]) => ({ title: tr("+{points} for {side}", { points, side: ARMY_NAME[army] }), picture: portrait(faceOf(army)) })),
    swap: () => rows.map((row) => row.read()).reverse().forEach((points, n) => rows[n].set(points)),
  };
}
