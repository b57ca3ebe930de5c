// Each side's strength by turn.

import { h, s } from "../lib/dom.js";
import { listed, tr } from "../lib/language.js";

const ARMY_COLOURS = new Map([["red", "#c8321f"], ["blue", "#1f5fc4"]]);
const COLOURS = ["#c8321f", "#1f5fc4", "#2c7a3a", "#9a6400", "#7b3fb0", "#00787f", "#b02a78", "#4a4038"];
// Each line has its own dashes, for people who cannot tell the colours apart.
const DASHES = [null, "10 7", "1 8", "14 7 1 7"];
const MARGIN = { left: 34, right: 14, top: 12, bottom: 44 };

/** A game's sides, each with its name, its strength by turn and how its line is drawn. */
export function sides(game) {
  return Object.entries(game.strength).map(([side, values], n) => ({
    name: listed(game.players.filter((player) => player.side === side).map((player) => player.name)) || side,
    values,
    line: { fill: "none", stroke: ARMY_COLOURS.get(side) || COLOURS[n % COLOURS.length], "stroke-linecap": "round", "stroke-linejoin": "round" },
    dashes: DASHES[n % DASHES.length],
  }));
}

function scales(all, left, right, top, bottom) {
  const turns = Math.max(1, ...all.map(({ values }) => values.length - 1));
  const most = Math.max(1, ...all.map(({ values }) => Math.max(...values)));
  const x = (turn) => left + ((right - left) * turn) / turns;
  const y = (value) => bottom - ((bottom - top) * value) / most;
  return { turns, most, x, y, points: (values) => values.map((value, turn) => `${x(turn)},${y(value)}`).join(" ") };
}

/** Round numbers from 0 to `end`, about `room` of them at most. */
function ticks(end, room) {
  const size = 10 ** Math.max(0, Math.floor(Math.log10(end / room)));
  const step = [1, 2, 5, 10].map((times) => times * size).find((candidate) => end / candidate <= room);
  return Array.from({ length: Math.floor(end / step) + 1 }, (_, n) => n * step);
}

export function sparkline(game) {
  const all = sides(game);
  const { points } = scales(all, 3, 93, 3, 41);
  return s(
    "svg",
    { class: "sparkline", viewBox: "0 0 96 44", "aria-hidden": "true" },
    all.map(({ values, line }) => s("polyline", { ...line, "stroke-width": 3, points: points(values) })),
  );
}

/** `axis` names what the chart runs along: turns, or casualties in a game without turns. */
export function strengthChart(game, width, { title, axis }) {
  const all = sides(game);
  const height = Math.min(280, width * 0.75);
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const { turns, most, x, y, points } = scales(all, MARGIN.left, right, MARGIN.top, bottom);
  const text = (left, top, anchor, words) => s("text", { x: left, y: top, "text-anchor": anchor }, words);
  const last = (values) => values[values.length - 1];
  const summary = all.map(({ name, values }) => tr("{name} went from {first} to {last}.", { name, first: values[0], last: last(values) })).join(" ");
  const stroke = ({ line, dashes }) => ({ ...line, "stroke-width": 4, "stroke-dasharray": dashes });
  return h(
    "figure",
    { class: "chart" },
    s(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, height, role: "img", "aria-label": `${title}. ${summary}` },
      ticks(most, 7).map((value) => [
        s("path", { class: "chart-rule", d: `M${MARGIN.left} ${y(value)}H${right}` }),
        text(MARGIN.left - 8, y(value) + 5, "end", value),
      ]),
      ticks(turns, width / 60).map((turn) => text(x(turn), bottom + 22, "middle", turn)),
      text(x(turns / 2), height - 3, "middle", axis),
      all.map(({ values, line }) =>
        s("polygon", { points: `${x(0)},${bottom} ${points(values)} ${x(values.length - 1)},${bottom}`, fill: line.stroke, opacity: 0.08 }),
      ),
      all.map((side) => [
        s("polyline", { ...stroke(side), points: points(side.values) }),
        s("circle", { cx: x(side.values.length - 1), cy: y(last(side.values)), r: 6, fill: side.line.stroke }),
      ]),
    ),
    h(
      "figcaption",
      { class: "row" },
      all.map((side) =>
        h("span", null, s("svg", { width: 40, height: 12, "aria-hidden": "true" }, s("path", { ...stroke(side), d: "M3 6H33" })), side.name),
      ),
    ),
  );
}
