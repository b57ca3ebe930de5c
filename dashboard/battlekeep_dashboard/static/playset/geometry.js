// Points and distances, in a scene's units. A figure is about 48 wide and 60 tall.

/** The side of a figure's or an arrow's touch area. */
export const TOUCH_SIZE = 52;
/** From a figure's feet up to the middle of his touch area. */
export const CHEST = 24;

export const point = (x, y) => ({ x, y });
export const chest = (feet) => point(feet.x, feet.y - CHEST);
export const distance = (a, b) => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);

/** The side of the largest square touch areas that fit at both points without overlapping. */
export const clearance = (a, b) => Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y));

/** Searches in ever larger squares around `wanted`, up to `furthest` away, for a spot that `isFree`. Null if there is none. */
export function nearestFreeSpot(wanted, isFree, furthest) {
  const step = TOUCH_SIZE / 4;
  for (let reach = 0; reach <= furthest; reach += step) {
    for (let aside = 0; aside <= reach; aside += step) {
      const offsets = [aside, -aside].flatMap((side) => [[reach, side], [-reach, side], [side, reach], [side, -reach]]);
      const spot = offsets.map(([x, y]) => point(wanted.x + x, wanted.y + y)).find(isFree);
      if (spot) return spot;
    }
  }
  return null;
}
