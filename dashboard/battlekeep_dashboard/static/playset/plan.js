// Where everything in the built-in playset goes, for a screen of any shape and a path of any length.

import { point } from "./geometry.js";
import { WALKERS } from "./pieces.js";
import { layRoad } from "./road.js";

const CASTLE_WIDTH = 384;
/** The least width that the message panel needs beside a castle. */
const MESSAGE_WIDTH_PX = 580;
/** The height that the message panel needs at the top of the field. Where it is narrow, its buttons take a second row. */
export const [MESSAGE_PX, TWO_ROW_MESSAGE_PX] = [112, 146];
// A field that is narrower than a tablet's scrolls, rather than draw its figures at less than this scale.
const [PHONE_PX, SMALLEST_PHONE_SCALE] = [500, 0.55];

const row = (xs, y) => xs.map((x) => point(x, y));

function campInARow(x, y, gap) {
  const shield = (n) => point(x + Math.sign(n) * (57 + Math.abs(n) * gap), y + 6);
  return { "shield-1": shield(-2), "shield-2": shield(-1), barrier: point(x, y), "shield-3": shield(1), "shield-4": shield(2) };
}

// The shapes of the field. Each puts Red at the left or the bottom, and keeps a strip of `sky` free for messages.
// `circles` are the walkers' feet at home, `out` is the way from there to the path, and `box` is the room for the road.

function wide(width, height, sky) {
  const middle = (sky + height) / 2;
  const reach = Math.min((height - sky) / 2, 250);
  const keep = point(width - 192, Math.max(156, middle + reach - 312));
  const rank = (n) => middle + 26 + ((n - 2.5) * (reach - 38)) / 2.5;
  return {
    horizon: sky - 6,
    besideMessage: CASTLE_WIDTH,
    buildings: {
      castle: keep,
      "shield-1": point(56, middle - reach * 0.66),
      "shield-2": point(132, middle - reach * 0.62),
      barrier: point(96, middle + 4),
      "shield-3": point(56, middle + reach * 0.7),
      "shield-4": point(132, middle + reach * 0.66),
    },
    circles: {
      red: WALKERS.red.map((_, n) => point(222, rank(n))),
      blue: [...row([keep.x - 52, keep.x + 84], keep.y + 228), ...row([keep.x - 52, keep.x + 84], keep.y + 292)],
    },
    out: { red: point(1, 0), blue: point(-1, 0) },
    box: { upright: true, along: [middle - reach + 58, middle + reach - 34], across: [332, width - 410] },
  };
}

/** For a short screen, such as a 7-inch tablet's. */
function low(width, height, sky) {
  const top = Math.max(sky, height - 330);
  const rank = (n, ranks) => top + 62 + (n * (height - top - 76)) / (ranks - 1);
  return {
    horizon: sky - 6,
    besideMessage: CASTLE_WIDTH,
    buildings: {
      castle: point(width - 192, height - 172),
      "shield-1": point(34, top + 60),
      "shield-2": point(94, top + 54),
      barrier: point(128, height - 68),
      "shield-3": point(162, top + 54),
      "shield-4": point(222, top + 60),
    },
    circles: {
      red: WALKERS.red.map((_, n) => point(n < 3 ? 396 : 286, rank(n % 3, 3))),
      blue: WALKERS.blue.map((_, n) => point(width - 404, rank(n, 4))),
    },
    out: { red: point(1, 0), blue: point(-1, 0) },
    box: { upright: true, along: [top + 58, height - 30], across: [506, width - 514] },
  };
}

function tall(width, height, sky) {
  const x = width / 2;
  return {
    horizon: sky + 130,
    buildings: { castle: point(x, sky + 146), ...campInARow(x, height - 64, 58) },
    circles: {
      red: row([-346, -290, -234, 234, 290, 346].map((dx) => x + dx), height - 22),
      blue: row([-306, -240, 240, 306].map((dx) => x + dx), sky + 232),
    },
    out: { red: point(0, -1), blue: point(0, 1) },
    box: { along: [44, width - 44], across: [height - 152, sky + 352] },
  };
}

/** For a phone. It is taller than the screen, and scrolls. */
function narrow(width, height) {
  const x = width / 2;
  return {
    horizon: 170,
    buildings: { castle: point(x, 160), ...campInARow(x, height - 64, 53) },
    circles: {
      red: row([-160, -96, -32, 32, 96, 160].map((dx) => x + dx), height - 144),
      blue: row([-126, -42, 42, 126].map((dx) => x + dx), 384),
    },
    out: { red: point(0, -1), blue: point(0, 1) },
    box: { along: [36, width - 36], across: [height - 270, 494] },
  };
}

/** The same table seen from its other side. Drawings stay upright; only their places change. */
function flip(plan) {
  const leftToRight = Boolean(plan.box.upright);
  const across = (p) => point(plan.width - p.x, p.y);
  const turned = (p, drop = 0) => (leftToRight ? across(p) : point(plan.width - p.x, plan.sky + plan.height - p.y + drop));
  const turnedFeet = (p) => turned(p, 44); // A figure stands above his feet, whichever way the table is turned.
  const buildings = {};
  for (const [name, centre] of Object.entries(plan.buildings)) buildings[name] = turned(centre, name === "castle" ? -14 : 8);
  return {
    ...plan,
    flipped: true,
    horizon: leftToRight ? plan.horizon : plan.sky - 6,
    buildings,
    circles: { red: plan.circles.red.map(turnedFeet), blue: plan.circles.blue.map(turnedFeet) },
    out: { red: plan.out.blue, blue: plan.out.red },
    road: { ...plan.road, points: plan.road.points.map((p) => turned(p, 26)) },
  };
}

/** The strip of sky, in the scene's units, that leaves `messagePx` free for the message panel. */
export const skyFor = (messagePx, scale) => (messagePx ? Math.max(messagePx / scale, 96) : 24);

// The least that each shape needs: its width, its height, and the height of the ground below the sky.
const SHAPES = [
  { shape: wide, across: 1024, down: 524, ground: 340 },
  { shape: low, across: 1320, down: 340, ground: 250 },
  { shape: tall, across: 768, down: 600, ground: 578 },
];

/** Null if the path does not fit. */
function planOf(shape, width, height, sky, scale, board) {
  const plan = { shape: shape.name, width, height, sky, scale, board, ...shape(width, height, sky) };
  const road = layRoad(plan.box, board.spaces, 3);
  return road && { ...plan, road };
}

/** The shape that shows the whole field with the largest figures. */
function wholeField({ width, height, messagePx, board }) {
  const choices = SHAPES.map(({ shape, across, down, ground }) => {
    const limits = [width / across, height / down, (height - messagePx) / ground, height / (ground + skyFor(messagePx, Infinity))];
    if (messagePx && shape !== tall) limits.push((width - MESSAGE_WIDTH_PX) / CASTLE_WIDTH);
    return { shape, scale: Math.min(...limits) };
  });
  for (;;) {
    const best = choices.reduce((a, b) => (a.scale >= b.scale ? a : b));
    const { shape, scale } = best;
    const plan = planOf(shape, width / scale, height / scale, skyFor(messagePx, scale), scale, board);
    if (plan) return plan;
    best.scale *= 0.96;
  }
}

function scrollingField({ width, messagePx, board }) {
  // With no message above the field, the phone is held sideways. Then a whole army must fit in its height.
  const scale = Math.min(width / 400, messagePx ? 1.15 : 0.85);
  for (let height = 916; ; height += 40) {
    const plan = planOf(narrow, width / scale, height, skyFor(0), scale, board);
    if (plan) return { ...plan, scrolls: true };
  }
}

/**
 * Plans the field for a box of `width` by `height` px, whose top `messagePx` belong to the message panel.
 * No touch area overlaps another. All of it fits in the box, unless that is a phone's and it `mayScroll`.
 */
export function planScene({ width, height, messagePx, board, flipped = false, mayScroll = true }) {
  let plan = wholeField({ width, height, messagePx, board });
  if (mayScroll && width < PHONE_PX && plan.scale < SMALLEST_PHONE_SCALE) plan = scrollingField({ width, messagePx, board });
  return flipped ? flip(plan) : plan;
}
