// Evening out free fire, when more of one army sit out than of the other.

import { ARMIES, armyOf } from "../../playset/pieces.js";

/** A goal that makes both armies fell the same number, when only `playing` take part. Null if `goal` is fair already. */
export function fairGoal(playing, goal) {
  const [red, blue] = ARMIES.map((army) => playing.filter((figure) => armyOf(figure) === army).length);
  const fewer = Math.min(red, blue);
  const isFair = red === blue || goal === "general" || (goal !== "army" && goal <= fewer);
  return isFair || fewer === 0 ? null : fewer;
}
