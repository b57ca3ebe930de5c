// The rules on one screen: pictures, each with a line for whoever reads aloud. Free fire has rules of its own.

import { die } from "../../lib/dice.js";
import { fill, h, s } from "../../lib/dom.js";
import { tr, trContext } from "../../lib/language.js";
import { at, fallenSoldier, fromMarkup, INK, picture, soldier, sprite } from "../../playset/art.js";
import { BUILDINGS } from "../../playset/buildings.js";
import { ARMY_NAME, FIGURES, isWalker } from "../../playset/pieces.js";
import { stroke } from "../../playset/landscape.js";

const put = (x, y, drawing, size) => at({ x, y, size }, drawing);
const tinted = (army, drawing) => s("g", { class: `cc-${army}` }, drawing);
const word = (x, y, text) => s("text", { x, y, "font-size": 30, "font-weight": 900, "text-anchor": "middle", fill: INK }, text);
const road = () => stroke("M-60 92H300", "#e6cd94", 34);
const space = (x, fill = "#fff6df") => s("ellipse", { cx: x, cy: 92, rx: 20, ry: 12, fill, stroke: "#a98a50", "stroke-width": 1.5 });
const flight = (d) => stroke(d, INK, 3, { "stroke-dasharray": "1 8" });

function dieAt(x, y, value) {
  const face = die(value);
  face.removeAttribute("class");
  for (const [name, size] of Object.entries({ x, y, width: 46, height: 46 })) face.setAttribute(name, size);
  return face;
}

const RULES = [
  {
    title: trContext("heading of a rule: roll the dice", "Roll"),
    get text() {
      return tr("The first turn goes to {side}. The two dice add up to your Battle Points.", { side: ARMY_NAME.red });
    },
    art: () => [
      dieAt(6, 36, 2),
      word(66, 70, "+"),
      dieAt(80, 36, 3),
      word(142, 70, "="),
      [[170, 46], [194, 46], [218, 46], [182, 70], [206, 70]].map(([x, y]) => put(x, y, sprite("ball"))),
    ],
  },
  {
    title: tr("Fire first"),
    text: tr("A shot costs 1 point. Burst his target or knock him over, and he is out."),
    art: () => [
      put(36, 104, tinted("red", sprite("cannon")), 1.6),
      flight("M74 56Q120 8 170 44"),
      put(190, 62, sprite("burst"), 1.6),
      put(194, 100, s("g", { transform: "rotate(18)" }, soldier("blue-gate")), 1.2),
      put(118, 28, sprite("ball"), 0.8),
    ],
  },
  {
    title: tr("Then march"),
    forWalkers: true,
    text: tr("A step costs 1 point. After your first step, no more shots this turn."),
    art: () => [road(), [40, 94, 148, 202].map((x) => space(x)), flight("M70 44q24-16 30 28m6-8q22-40 42 8"), put(40, 95, soldier("red-walker-1"), 1.2)],
  },
  {
    title: tr("Mind the Woods"),
    forWalkers: true,
    text: tr("Never share a space, and never pass the Woods' furthest space."),
    art: () => [
      road(),
      [put(30, 70, sprite("pine")), put(68, 66, sprite("oak")), put(108, 68, sprite("pine"))],
      [space(40, "#c4e8a4"), space(94, "#c4e8a4"), space(148, "#c4e8a4"), space(202)],
      put(148, 95, soldier("red-walker-2"), 1.2),
      put(204, 72, sprite("no"), 1.6),
    ],
  },
  {
    title: tr("Bring a weapon"),
    forWalkers: true,
    text: tr("Fire from beside or behind your foremost soldier. If he falls, go back."),
    art: () => [
      road(),
      [space(40), space(94), space(148), space(202)],
      tinted("blue", stroke("M66 30V116", "currentColor", 5, { "stroke-dasharray": "7 9" })),
      put(98, 95, soldier("blue-walker-1"), 1.2),
      put(160, 100, s("g", { transform: "scale(-1 1)" }, tinted("blue", sprite("catapult"))), 1.4),
    ],
  },
  {
    title: tr("Hit them all to win"),
    text: tr("Every soldier, and the General too. Those on targets never move."),
    art: () => [
      put(62, 62, BUILDINGS.castle.draw(), 0.32),
      [put(140, 108, fallenSoldier("blue-gate")), put(30, 116, fallenSoldier("blue-general"))],
      put(196, 104, soldier("red-general"), 1.35),
      put(150, 30, fromMarkup(`<path d="M0-14l4 9l10 1l-7 7l2 10l-9-5l-9 5l2-10l-7-7l10-1z" fill="#f6c344"/>`)),
    ],
  },
];

const FREE_FIRE_RULES = [
  {
    title: tr("Free fire: no dice"),
    text: tr("This game is free fire. It has no turns, no points and no steps."),
    art: () => [dieAt(97, 37, 3), stroke("M78 60a42 42 0 1 0 84 0a42 42 0 1 0-84 0M90 30l60 60", "#d92b1a", 7)],
  },
  {
    title: tr("Both shoot at once"),
    text: tr("Burst his target or knock him over, and he is out."),
    art: () => [
      put(36, 104, tinted("red", sprite("cannon")), 1.6),
      put(204, 104, s("g", { transform: "scale(-1 1)" }, tinted("blue", sprite("catapult"))), 1.6),
      flight("M74 56Q110 12 150 22M176 62Q130 44 92 76"),
      put(158, 24, sprite("ball"), 0.8),
      put(86, 82, sprite("ball"), 0.8),
    ],
  },
];

/** The last rule: how this game is won. */
function winning(goal) {
  const rule = RULES[RULES.length - 1];
  if (goal === "general") return { ...rule, title: tr("Hit the General to win"), text: tr("The first to fell the enemy's General wins.") };
  return goal === "army" ? rule : { ...rule, title: tr("Hit {goal} to win", { goal }), text: tr("The first to fell {goal} of the enemy wins.", { goal }) };
}

/** `game` is the game of Castle Combat that is being played, or null. */
export function draw(root, game) {
  const { free_fire: freeFire = false, goal = "army" } = game ? game.options : {};
  const withDice = RULES.slice(0, -1).filter(({ forWalkers }) => !forWalkers || FIGURES.some(isWalker));
  const rules = [...(freeFire ? FREE_FIRE_RULES : withDice), winning(goal)];
  const card = ({ title, text, art }, n) =>
    h("li", { class: "panel" }, picture("0 0 240 120", art()), h("h3", null, `${n + 1}. ${title}`), h("p", null, text));
  fill(root, h("ol", { class: "cc-rules" }, rules.map(card)));
}
