// Where things stand on the toy's board. x is 0 down its middle; the castle is at the top.

import { FIGURES, placeOf, WALKERS } from "/static/playset/pieces.js";

/** The board with a sliver of table, and with the two Pis beside it. */
export const VIEW = { top: -14, height: 690, narrow: 440, wide: 644 };

export const CENTRES = {
  castle: { x: 0, y: 142 },
  "shield-1": { x: -178, y: 606 },
  "shield-2": { x: -120, y: 606 },
  barrier: { x: 0, y: 600 },
  "shield-3": { x: 120, y: 606 },
  "shield-4": { x: 178, y: 606 },
};

/** The built-in walkers' circles. This runs before any other playset is in use. */
export const CIRCLES = {};
WALKERS.blue.forEach((name, n) => (CIRCLES[name] = { x: [-122, -64, 64, 122][n], y: 350 }));
WALKERS.red.forEach((name, n) => (CIRCLES[name] = { x: [-152, -100, -48, 48, 100, 152][n], y: 540 }));

/** Where the figures of a family's own playset stand. Its picture is turned, so that the right edge is at the top. */
export function ownPlaces() {
  const places = {};
  for (const name of FIGURES) places[name] = { x: (placeOf(name)[1] - 0.5) * 380, y: 640 - placeOf(name)[0] * 570 };
  return places;
}

export const WEAPONS = { blue: { x: 184, y: 356 }, red: { x: -194, y: 548, size: 0.85 } };
export const HANDS = { blue: { x: -124, y: 236 }, red: { x: -70, y: 636 } };
// Two on brackets at the top of the keep, and two on the wall.
export const LAMPS = [
  { x: 92, y: 36, bracket: true },
  { x: -92, y: 36, bracket: true },
  { x: 74, y: 250 },
  { x: -74, y: 250 },
];

const PATH = { left: -186, right: 186, bottom: 468, top: 408 };

/** The path's spaces from Red's end, snaking up the board. */
export function spaces(count) {
  const rows = Math.max(2, Math.ceil(count / 15));
  const perRow = Math.max(2, Math.ceil(count / rows));
  const gap = (PATH.right - PATH.left) / (perRow - 1);
  return Array.from({ length: count }, (_, n) => {
    const row = Math.floor(n / perRow);
    const along = (n % perRow) * gap;
    const y = PATH.bottom - (row * (PATH.bottom - PATH.top)) / (rows - 1);
    return { x: row % 2 ? PATH.right - along : PATH.left + along, y, size: Math.min(1, gap / 44) };
  });
}

/** Where the nth figure to be thrown from a post lands: on the table, off the nearer edge of the board. */
export function landing(feet, n) {
  const side = Math.sign(feet.x) || (n % 4 ? 1 : -1);
  const y = feet.y < 400 ? 190 + (n % 16) * 23 : 231 + (n % 24) * 17;
  return { x: side * (238 + ((n * 17) % 26)), y, turn: side * (430 + ((n * 29) % 50)) };
}
