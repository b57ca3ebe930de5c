// What lies still on the table: the cardboard board, and each node's Pi with its wires and lights.

import { s } from "/static/lib/dom.js";
import { trContext } from "/static/lib/language.js";
import { at, fromMarkup, sprite } from "/static/playset/art.js";
import { armyOf, BUILT_IN, FIGURES, isWalker } from "/static/playset/pieces.js";
import { CIRCLES, spaces, WEAPONS } from "./layout.js";

const CARD = `<rect x="-212" y="5" width="432" height="668" rx="12" fill="#000" fill-opacity=".3" stroke="none"/>
  <rect x="-216" y="0" width="432" height="668" rx="12" fill="#c9a66b"/>
  <rect x="-216" y="-4" width="432" height="667" rx="12" fill="#f5ebd0"/>
  <rect x="-207" y="5" width="414" height="649" rx="7" fill="#dfe3ae" stroke="#9c8a55"/>
  <path d="M-207 250q60 56 207 56t207-56v22q-60 54-207 54t-207-54z" fill="#a9d3dc" stroke="none"/>
  <path d="M-207 572q207-26 414 0v75q0 7-7 7h-400q-7 0-7-7z" fill="#e6cf9c" stroke="none"/>
  <path d="M-215 376h430" stroke="#6b5d49" stroke-opacity=".25"/><path d="M-215 378h430" stroke="#fff" stroke-opacity=".6"/>`;

export function board({ spaces: count, woods: [first, last] }) {
  const path = FIGURES.some(isWalker) ? spaces(count) : [];
  const wooded = path.slice(first - 1, last);
  const road = `M${path.map(({ x, y }) => `${x} ${y}`).join("L")}`;
  const tile = (space, n) =>
    at(space, s("ellipse", { class: wooded.includes(space) ? "tile wooded" : "tile", rx: 19, ry: 13 }), s("text", { class: "number", y: 4.5 }, String(n + 1)));
  return s(
    "g",
    { "aria-hidden": "true" },
    fromMarkup(CARD),
    path.length > 0 && s("path", { class: "road", d: road }),
    wooded.map(({ x, y, size }, n) => at({ x: x - 22 * size, y: y - 10, size: 0.55 * size }, sprite(n % 2 ? "oak" : "pine"))),
    path.map(tile),
    BUILT_IN && Object.entries(CIRCLES).map(([name, { x, y }]) => s("ellipse", { class: `circle cc-${armyOf(name)}`, cx: x, cy: y, rx: 23, ry: 11 })),
    at(WEAPONS.red, s("g", { class: "cc-red" }, sprite("cannon"))),
    at(WEAPONS.blue, s("g", { class: "cc-blue", transform: "scale(-1 1)" }, sprite("catapult"))),
  );
}

const WIRES = ["#f6c344", "#e8590c", "#f4f1ea", "#4aa3ff", "#52c46a"];
const wires = WIRES.map((colour, n) => `<path d="M30 ${n * 7 - 22}c16 0 ${10 - n * 2} ${28 - n} 34 ${30 - n * 2}" stroke="${colour}"/>`);
const RIBBON = `<g fill="none" stroke-width="3.2">${wires.join("")}</g>`;
const PI = `<rect x="-34" y="-50" width="74" height="112" rx="7" fill="#000" fill-opacity=".3" stroke="none"/>
  <rect x="-37" y="-55" width="74" height="112" rx="7" fill="#1c7a45"/>
  <path d="M-30-48h.1M30-48h.1M-30 34h.1M30 34h.1" stroke="#e9c46a" stroke-width="6"/>
  <path d="M25-41h9v66h-9z" fill="#20242c"/><path d="M27.5-37v60m4-60v60" stroke="#e9c46a" stroke-dasharray="0 4"/>
  <path d="M-31 43h18v20h-18zM-8 46h16v17H-8zM13 46h16v17H13z" fill="#d5dde6"/>
  <path d="M-26 16h20v20h-20z" fill="#aeb7c2"/><path d="M2 21h13v13H2z" fill="#20242c"/>`;

// Beside the castle and beside the camp. A third and a fourth node take the other edge of the board.
const PI_PLACES = [
  { x: 274, y: 84 },
  { x: -274, y: 590 },
  { x: -274, y: 84 },
  { x: 274, y: 590 },
];
const LIGHTS = { across: 5, most: 25 };
const LEVELS = {
  set: trContext("an input's level", "set"),
  hit: trContext("an input's level", "hit"),
  fault: trContext("an input's level", "fault"),
};

/** `nodes` comes from the hub's state, so a light changes only once the hub has the sensor event. */
export const pis = (nodes) =>
  Object.entries(nodes)
    .slice(0, PI_PLACES.length)
    .map(([name, { inputs }], n) =>
      at(
        PI_PLACES[n],
        s("g", { transform: `scale(${-Math.sign(PI_PLACES[n].x)} 1)` }, fromMarkup(PI), fromMarkup(RIBBON)),
        Object.entries(inputs)
          .slice(0, LIGHTS.most)
          .map(([input, level], place) =>
            s(
              "circle",
              { class: `light ${level}`, r: 3.4, cx: (place % LIGHTS.across) * 9.5 - 19 + 5 * Math.sign(PI_PLACES[n].x), cy: Math.floor(place / LIGHTS.across) * 10 - 36 },
              s("title", null, `${input}: ${LEVELS[level]}`),
            ),
          ),
        s("text", { class: "pi-name", y: -63 }, name.length > 10 ? `${name.slice(0, 9)}…` : name),
      ),
    );
