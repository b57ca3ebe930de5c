// The message panel's pictures. Each tells its message to a player who cannot read.

import { s } from "../../lib/dom.js";
import { at, fallenSoldier, INK, picture, soldier, sprite } from "../../playset/art.js";
import { stroke } from "../../playset/landscape.js";
import { armyOf, ENEMY } from "../../playset/pieces.js";

const MOST_FIGURES = 3;

/** Up to three figures side by side about `x`, leaning by that many degrees. */
function inARow(figures, x, lean) {
  const shown = figures.slice(0, MOST_FIGURES);
  const [size, gap] = [[1, 0], [0.85, 30], [0.72, 23]][shown.length - 1];
  const place = (n) => ({ x: x + (n - (shown.length - 1) / 2) * gap, y: 32 * size - 31, size });
  return shown.map((figure, n) => at(place(n), s("g", { transform: `rotate(${lean})` }, soldier(figure))));
}

/** "Did a ball hit him?": a ball flies at the figures, who stand in the same spotlight as on the field. */
export const ballAtFigures = (figures) =>
  picture(
    "-76 -72 150 82",
    s("circle", { class: "cc-spotlight", cx: 32, cy: -31, r: 39 }),
    inARow(figures, 32, 0),
    stroke("M-72-4Q-62-24-42-27M-68 4Q-58-16-40-19", INK, 3, { "stroke-dasharray": "1 6" }),
    at({ x: -22, y: -24, size: 1.35 }, sprite("ball")),
    at({ x: -52, y: -52, size: 1.5 }, sprite("ask")),
  );

const besideFigures = (name, size, lean) => (figures) =>
  picture("-58 -68 128 76", at({ x: -32, y: -28, size }, sprite(name)), inARow(figures, 26, lean));

export const felled = besideFigures("burst", 0.9, 22);
export const unhurt = besideFigures("heart", 1.1, 0);

/** "Set me again!": an arrow lifts a figure who lies to where the figures stand. */
export const toSetAgain = (figures) =>
  picture("-58 -68 128 76", at({ x: -36, y: 4 }, fallenSoldier(figures[0])), at({ x: -26, y: -44, size: 0.85 }, sprite("raise")), inARow(figures, 34, 0));

/** "Not a shot": a ball that is struck out, and the figures back on their feet. */
export const noBall = (figures) =>
  picture(
    "-58 -68 128 76",
    at({ x: -30, y: -30, size: 1.4 }, sprite("ball")),
    stroke("M-54-30a24 24 0 1 0 48 0a24 24 0 1 0-48 0M-47-47l34 34", "#d92b1a", 6),
    inARow(figures, 34, 0),
  );

/** "Hit!", out of turn: the enemy's weapon fires, and he falls. */
export const shotByEnemy = (figure) =>
  picture(
    "-66 -68 136 76",
    at({ x: -42, y: 4, size: 1.2 }, s("g", { class: `cc-${ENEMY[armyOf(figure)]}` }, sprite("cannon"))),
    at({ x: 22, y: -34, size: 0.9 }, sprite("burst")),
    inARow([figure], 36, 22),
    at({ x: -4, y: -44, size: 0.9 }, sprite("ball")),
  );

/** "Step forward" or "Step back": the walker, and an arrow that points ahead of him or behind him. */
export const stepping = (figure, direction) =>
  picture(
    "-58 -68 128 76",
    inARow([figure], direction === "forward" ? -24 : 36, 0),
    s("g", { class: `cc-${armyOf(figure)}`, transform: direction === "forward" ? "translate(38 -26) scale(2)" : "translate(-26 -26) scale(-2)" }, sprite("pointer")),
  );

/** "He is down", with no ball, because this is not a shot. */
export const lyingDown = (figure) => picture("-38 -34 76 48", fallenSoldier(figure));

/** "The same ball got him too": one ball bounces off the last casualty and on to this figure. */
export const oneBallForTwo = (casualty, figure) =>
  picture(
    "-58 -68 116 72",
    at({ x: -32, y: 0 }, fallenSoldier(casualty)),
    stroke("M-44-26Q-34-62-8-52", INK, 4, { "stroke-dasharray": "1 8" }),
    inARow([figure], 22, 22),
    at({ x: 2, y: -46 }, sprite("ball")),
  );

const numeral = (x, y, number) => s("text", { x, y, "font-size": 28, "font-weight": 900, "text-anchor": "middle", fill: INK }, number);

/** The goal of felling that many figures. */
export const firstTo = (count) => picture("-42 -32 84 64", at({ x: 0, y: 0, size: 1.3 }, sprite("burst")), s("circle", { r: 20, fill: "#ffe873" }), numeral(0, 10, count));
