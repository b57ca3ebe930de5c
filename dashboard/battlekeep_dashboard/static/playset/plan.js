// Where everything goes, for a screen of any shape and a path of any length. Pure geometry, in the scene's units.

import { WALKERS } from "./pieces.js";

/** The side of a touch area. At the smallest scale it is still 44 px. */
export const TOUCH_SIZE = 52;
const SMALLEST_SCALE = 0.85;
const MESSAGE_STRIP_PX = 112; // The strip of sky in which questions appear.
const ROAD_STEP = 3; // The distance between neighbouring points of the road.

export const distance = (a, b) => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);

/** The widest square touch areas that fit at both points without overlapping. */
export const clearance = (a, b) => Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y));

const point = (x, y) => ({ x, y });
const row = (xs, y) => xs.map((x) => point(x, y));

function campInARow(x, y, gap) {
  const shield = (n) => point(x + Math.sign(n) * (57 + Math.abs(n) * gap), y + 6);
  return { "shield-1": shield(-2), "shield-2": shield(-1), barrier: point(x, y), "shield-3": shield(1), "shield-4": shield(2) };
}

// Each shape puts Red first (left or bottom). `circles` are walkers' feet; `out` is the way from them to the path.

function wide(width, height, sky) {
  const middle = (sky + height) / 2;
  const reach = Math.min((height - sky) / 2, 250);
  const keep = point(width - 192, Math.max(156, middle + reach - 312));
  const rank = (n) => middle + 26 + ((n - 2.5) * (reach - 38)) / 2.5;
  return {
    horizon: sky - 6,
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

const NATURAL_SIZE = new Map([
  [wide, [1024, 524]],
  [tall, [768, 690]],
]);

/** The same table seen from its other side. Drawings stay upright; only their places change. */
function flip(plan) {
  const sideways = Boolean(plan.box.upright);
  const across = (p) => point(plan.width - p.x, p.y);
  const turned = (p, drop = 0) => (sideways ? across(p) : point(plan.width - p.x, plan.sky + plan.height - p.y + drop));
  const turnedFeet = (p) => turned(p, 44); // A figure stands above his feet, whichever way the table is turned.
  const buildings = {};
  for (const [name, centre] of Object.entries(plan.buildings)) buildings[name] = turned(centre, name === "castle" ? -14 : 8);
  return {
    ...plan,
    flipped: true,
    horizon: sideways ? plan.horizon : plan.sky - 6,
    buildings,
    circles: { red: plan.circles.red.map(turnedFeet), blue: plan.circles.blue.map(turnedFeet) },
    out: { red: plan.out.blue, blue: plan.out.red },
    road: { ...plan.road, points: plan.road.points.map((p) => turned(p, 26)) },
  };
}

/**
 * Plans a scene for a box of `width` by `height` px. If it is to be touched, no touch area is under 44 px or over
 * another: the scene shrinks to make room for a long path, and after that grows taller than the box, which then scrolls.
 * For a phone held `sideways`, no strip of sky is kept free, and the scene is small enough to show a whole army.
 */
export function planScene({ width, height, board, flipped = false, touch = true, sideways = false }) {
  let shape = width > height * 1.25 ? wide : tall;
  const tooNarrow = () => touch && width < NATURAL_SIZE.get(shape)[0] * SMALLEST_SCALE;
  if (tooNarrow()) shape = tall;
  if (tooNarrow()) shape = narrow;

  const [across, down] = NATURAL_SIZE.get(shape) || [400, 916];
  let scale = shape === narrow ? Math.min(width / across, sideways ? SMALLEST_SCALE : 1.15) : Math.min(width / across, height / down);
  if (touch) scale = Math.max(scale, SMALLEST_SCALE);
  let depth = shape === narrow ? down : Math.max(down, height / scale);
  for (;;) {
    const sky = shape === narrow || sideways ? 24 : Math.max(MESSAGE_STRIP_PX / scale, 96);
    const plan = { width: width / scale, height: depth, sky, scale, board, ...shape(width / scale, depth, sky) };
    plan.road = layRoad(plan.box, board.spaces, TOUCH_SIZE + 2);
    if (!touch || plan.road.room >= TOUCH_SIZE) {
      plan.shape = shape.name;
      return flipped ? flip(plan) : plan;
    }
    if (shape !== narrow && scale > SMALLEST_SCALE) {
      scale = Math.max(SMALLEST_SCALE, scale - 0.05);
      depth = Math.max(down, height / scale);
    } else if (shape === wide) {
      [shape, depth] = [tall, Math.max(depth, NATURAL_SIZE.get(tall)[1])];
    } else {
      depth += 40;
    }
  }
}

/** Straight lanes joined by half circles, swaying if there is room. `along` and `across` are [from, to]. */
function windingRoad({ along, across, upright }, lanes) {
  const length = Math.abs(along[1] - along[0]);
  const width = Math.abs(across[1] - across[0]);
  const sway = Math.max(0, Math.min(16, (width / (lanes - 1) - 72) / 2.5));
  const gap = (width - 2 * sway) / (lanes - 1);
  const bend = Math.min(gap / 2, length / 2);
  const points = [];
  const add = (u, v) => {
    const a = along[0] + u * Math.sign(along[1] - along[0]);
    const b = across[0] + (v + sway * (1 + Math.sin((u / length) * 2 * Math.PI))) * Math.sign(across[1] - across[0]);
    points.push(upright ? { x: b, y: a } : { x: a, y: b });
  };
  for (let lane = 0; lane < lanes; lane += 1) {
    const onward = (u) => (lane % 2 ? length - u : u);
    const last = lane === lanes - 1;
    for (let u = lane ? bend : 0; u < (last ? length : length - bend); u += ROAD_STEP) add(onward(u), lane * gap);
    for (let turn = 0; !last && turn < Math.PI; turn += (2 * ROAD_STEP) / gap) {
      add(onward(length - bend + bend * Math.sin(turn)), lane * gap + (gap / 2) * (1 - Math.cos(turn)));
    }
  }
  return points;
}

/** A stop is the index in `points` of one of the path's spaces. These are `stride` apart, as `measure(a, b)` has it. */
function stopsByStride(points, stride, measure) {
  const stops = [0];
  points.forEach((point, index) => {
    if (measure(point, points[stops[stops.length - 1]]) >= stride) stops.push(index);
  });
  return stops;
}

function evenStops(points, count) {
  const share = (n) => (count < 8 ? (n + 0.5) / count : n / (count - 1));
  return Array.from({ length: count }, (_, n) => Math.round((points.length - 1) * share(n)));
}

function packedStops(points, count, measure) {
  let [short, long] = [1, 400];
  while (long - short > 0.25) {
    const stride = (short + long) / 2;
    if (stopsByStride(points, stride, measure).length >= count) short = stride;
    else long = stride;
  }
  return stopsByStride(points, short, measure).slice(0, count);
}

function leastClearance(spaces) {
  let room = Infinity;
  spaces.forEach((a, n) => spaces.slice(0, n).forEach((b) => (room = Math.min(room, clearance(a, b)))));
  return room;
}

/** The road with the fewest bends whose spaces are at least `wanted` apart, or else the one with the most room. */
function layRoad(box, count, wanted) {
  let best = { room: -1 };
  for (let lanes = 3; lanes <= 15; lanes += 2) {
    const points = windingRoad(box, lanes);
    const before = best;
    // An even spread looks best, but crowds a tight bend.
    for (const measure of [null, distance, clearance]) {
      const stops = measure ? packedStops(points, count, measure) : evenStops(points, count);
      const room = leastClearance(stops.map((index) => points[index]));
      if (room > best.room) best = { points, stops, room };
      if (room >= wanted) return best;
    }
    if (best === before) break;
  }
  return best;
}
