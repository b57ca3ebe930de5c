// The shape of the walkers' path, and where its spaces are.

import { clearance, distance, TOUCH_SIZE } from "./geometry.js";

const ROAD_STEP = 3; // The distance between neighbouring points of the road.

/** Straight lanes joined by half circles, swaying if there is room. `along` and `across` are [from, to]. */
function windingRoad({ along, across, upright }, lanes) {
  const length = Math.abs(along[1] - along[0]);
  const width = Math.abs(across[1] - across[0]);
  const gaps = Math.max(1, lanes - 1);
  const sway = Math.max(0, Math.min(16, (width / gaps - 72) / 2.5));
  const gap = (width - 2 * sway) / gaps;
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

/** A stop is the index in `points` of one of the path's spaces. Each of these is `stride` from the last, by `measure(a, b)`. */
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

/** The first `count` stops, at the longest stride that gives so many. */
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

/**
 * Lays a road of `count` spaces in a box, with as few lanes as give each space a touch area of its own.
 * Returns `{points, stops, room}`, where `room` is the least clearance between two spaces. Null if they cannot fit.
 */
export function layRoad(box, count, fewestLanes) {
  const mostLanes = Math.abs(box.across[1] - box.across[0]) / TOUCH_SIZE + 1;
  // Two more lanes at a time, so that the road ends at the same corner.
  for (let lanes = fewestLanes; lanes <= mostLanes; lanes += 2) {
    const points = windingRoad(box, lanes);
    // An even spread looks best, but crowds a tight bend.
    for (const measure of [null, distance, clearance]) {
      const stops = measure ? packedStops(points, count, measure) : evenStops(points, count);
      const room = leastClearance(stops.map((index) => points[index]));
      if (stops.length === count && room >= TOUCH_SIZE + 1) return { points, stops, room };
    }
  }
  return null;
}
