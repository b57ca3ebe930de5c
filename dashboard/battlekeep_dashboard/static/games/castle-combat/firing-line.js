// The ground that an army holds, up to a line across the road with its weapon beside it.

import { s } from "../../lib/dom.js";
import { at, sprite } from "../../playset/art.js";
import { BUILDINGS } from "../../playset/buildings.js";
import { clearance } from "../../playset/geometry.js";
import { line, stroke } from "../../playset/landscape.js";
import { ARMIES, BUILT_IN } from "../../playset/pieces.js";

// Half the width and height of what is drawn about a point.
const WEAPON = { x: 22, y: 19 };
const WALKER = { x: 24, y: 39 };
const ARROW = { x: 22, y: 22 };
const ROAD = { x: 12, y: 12 };
const CLEARING = 32; // A tree this near to a weapon makes way for it.

/** Returns `room(spot)`: the free ground around a weapon there. It is negative if the weapon is on something or out of the picture. */
function roomIn(plan) {
  const { points, stops } = plan.road;
  const feet = [...stops.map((index) => points[index]), ...plan.circles.red, ...plan.circles.blue];
  // The arrows of walkers on their circles stand in a row, which a weapon must not break.
  const arrows = (army) => plan.circles[army].map(({ x, y }) => [{ x: x + plan.out[army].x * 52, y: y - 24 + plan.out[army].y * 62 }, ARROW]);
  const things = [
    ...arrows("red"),
    ...arrows("blue"),
    ...feet.map(({ x, y }) => [{ x, y: y - 21 }, WALKER]),
    ...points.filter((_, index) => index % 6 === 0).map((point) => [point, ROAD]),
    ...Object.entries(plan.buildings).map(([name, centre]) => [centre, BUILDINGS[name].half]),
  ];
  return ({ x, y }) =>
    things.reduce(
      (room, [centre, half]) => Math.min(room, Math.max(Math.abs(x - centre.x) - half.x - WEAPON.x, Math.abs(y - centre.y) - half.y - WEAPON.y)),
      Math.min(x - WEAPON.x, plan.width - x - WEAPON.x, y - plan.sky, plan.height - y - WEAPON.y),
    );
}

/** One army's line. With no walker on the path, its weapon is at the road's end. `weapon()` is the weapon's centre. */
function firingLine(plan, army, trees) {
  const { points, stops } = plan.road;
  const ground = s("g", { class: `cc-${army}` });
  const mark = s("g", { class: `cc-${army}`, "data-firing-line": army });
  const room = roomIn(plan);
  let shown;
  let weapon;

  /** As near to the line as it can stand while it hides nothing, or else where it hides the least. */
  function placeWeapon(beside) {
    let best = { score: -Infinity };
    for (const reach of [48, -48, 60, -60, 76, -76]) {
      for (let back = -30; back <= 90; back += 15) {
        const spot = beside(reach, back);
        const score = Math.min(room(spot), 2) - (Math.abs(reach) + Math.abs(back)) / 40;
        if (score > best.score) best = { ...spot, score, side: Math.sign(reach) };
      }
    }
    return best;
  }

  function show(space) {
    if (space === shown) return;
    shown = space;
    ground.textContent = "";
    mark.textContent = "";
    mark.setAttribute("data-space", space || "");
    const onward = army === "red" ? points : points.slice().reverse();
    const stop = space && (army === "red" ? stops[space - 1] : points.length - 1 - stops[space - 1]);
    const held = onward.slice(0, space ? stop + 11 : 2);
    const [before, front] = held.slice(-2);
    const angle = Math.atan2(front.y - before.y, front.x - before.x);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const beside = (reach, back = 0) => ({ x: front.x - reach * sin - back * cos, y: front.y + reach * cos - back * sin });

    weapon = placeWeapon(beside);
    if (space) {
      const across = line([beside(-36), beside(36)]);
      ground.appendChild(stroke(line(held), "currentColor", 38, { "stroke-opacity": 0.62, "stroke-linecap": "butt" }));
      // The line is paint on the road, so it goes under the spaces and hides no number.
      ground.append(stroke(across, "#fff", 9), stroke(across, "currentColor", 5, { "stroke-dasharray": "7 8" }));
      mark.append(at({ ...beside(-36 * weapon.side), size: 0.75 }, sprite("flag")));
    }
    // Nobody knows what a family's own playset shoots with.
    if (!BUILT_IN) return;
    for (const tree of trees) tree.element.classList.toggle(`cc-cleared-${army}`, clearance(tree, weapon) < CLEARING);
    const facing = (army === "red") === Boolean(plan.flipped) ? -1 : 1;
    const drawing = s("g", { class: "cc-weapon", transform: `scale(${facing} 1)` }, sprite(army === "red" ? "cannon" : "catapult"));
    mark.appendChild(at({ x: weapon.x, y: weapon.y + WEAPON.y - 1, size: 0.9 }, drawing));
  }
  return { ground, mark, show, weapon: () => weapon };
}

/** The scene with both armies' firing lines: its `update` draws them too, and `weapons()` says where the weapons stand. */
export function withFiringLines(scene) {
  const lines = ARMIES.map((army) => firingLine(scene.plan, army, scene.trees));
  scene.layers.onRoad.append(...lines.map((each) => each.ground));
  scene.layers.behindFigures.append(...lines.map((each) => each.mark));
  function update(game, badges) {
    ARMIES.forEach((army, n) => lines[n].show(game.armies[army].firing_line));
    return scene.update(game, badges);
  }
  return { ...scene, update, weapons: () => (BUILT_IN ? lines.map((each) => each.weapon()) : []) };
}
