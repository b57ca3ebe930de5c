// A winding road through a box, and any number of spaces spread evenly along it.

export const distance = (a, b) => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);

/** The widest square touch targets that fit at both points without overlapping. */
export const clearance = (a, b) => Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y));

const STEP = 3;

/** Straight lanes joined by half circles, swaying if there is room. `along` and `across` are [from, to]. */
function wind({ along, across, upright }, lanes) {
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
    for (let u = lane ? bend : 0; u < (last ? length : length - bend); u += STEP) add(onward(u), lane * gap);
    for (let turn = 0; !last && turn < Math.PI; turn += (2 * STEP) / gap) {
      add(onward(length - bend + bend * Math.sin(turn)), lane * gap + (gap / 2) * (1 - Math.cos(turn)));
    }
  }
  return points;
}

/** Indexes into `points`, each a stride from the one before by that measure, so that bends crowd nobody. */
function pace(points, stride, measure) {
  const stops = [0];
  points.forEach((point, index) => {
    if (measure(point, points[stops[stops.length - 1]]) >= stride) stops.push(index);
  });
  return stops;
}

function evenly(points, count) {
  const share = (n) => (count < 8 ? (n + 0.5) / count : n / (count - 1));
  return Array.from({ length: count }, (_, n) => Math.round((points.length - 1) * share(n)));
}

function packed(points, count, measure) {
  let [short, long] = [1, 400];
  while (long - short > 0.25) {
    const stride = (short + long) / 2;
    if (pace(points, stride, measure).length >= count) short = stride;
    else long = stride;
  }
  return pace(points, short, measure).slice(0, count);
}

function tightest(spaces) {
  let room = Infinity;
  spaces.forEach((a, n) => spaces.slice(0, n).forEach((b) => (room = Math.min(room, clearance(a, b)))));
  return room;
}

/** The road with the fewest bends whose spaces are `wanted` clear of each other, or else the roomiest. */
export function layRoad(box, count, wanted) {
  let best = { room: -1 };
  for (let lanes = 3; lanes <= 15; lanes += 2) {
    const points = wind(box, lanes);
    const before = best;
    // An even spread looks best, but crowds a tight bend.
    for (const measure of [null, distance, clearance]) {
      const stops = measure ? packed(points, count, measure) : evenly(points, count);
      const room = tightest(stops.map((index) => points[index]));
      if (room > best.room) best = { points, stops, room };
      if (room >= wanted) return best;
    }
    if (best === before) break;
  }
  return best;
}
