// The battlefield as one SVG, built once for a plan and then patched. It knows no rule and sends nothing.

import { s } from "../../lib/dom.js";
import { at, thing } from "./art.js";
import { CHEST, createFigure, raise } from "./figures.js";
import { landscape, line, stroke } from "./landscape.js";
import { ARMIES, FIGURES, isWalker, label, WALKERS } from "./pieces.js";
import { distance } from "./road.js";

const BURST_MS = 900;
const BADGE_WORDS = { unset: "not set", yes: "set", tap: "scored by tap", ask: "in question" };

/** The ground that an army holds, up to a line across the road with its weapon beside it. With no walker out, the weapon waits at the road's end. */
function firingLine(plan, army) {
  const { points, stops } = plan.road;
  const ground = s("g", { class: `cc-${army}` });
  const mark = s("g", { class: `cc-${army}`, "data-firing-line": army });
  const bodies = stops.map((index) => ({ x: points[index].x, y: points[index].y - CHEST }));
  let shown;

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
    const beside = (reach) => ({ x: front.x - reach * Math.sin(angle), y: front.y + reach * Math.cos(angle) });
    // The weapon takes the side of the road that is in the picture and hides the least.
    const room = (p) => Math.min(p.x, plan.width - p.x, plan.height - p.y, ...bodies.map((body) => distance(p, body)));
    const side = room(beside(48)) > room(beside(-48)) ? 1 : -1;
    const weapon = beside(48 * side);
    const facing = (army === "red") === Boolean(plan.flipped) ? -1 : 1;
    if (space) {
      const across = line([beside(-36), beside(36)]);
      ground.appendChild(stroke(line(held), "currentColor", 38, { "stroke-opacity": 0.62, "stroke-linecap": "butt" }));
      mark.append(stroke(across, "#fff", 9), stroke(across, "currentColor", 5, { "stroke-dasharray": "7 8" }), at({ ...beside(-36 * side), size: 0.75 }, thing("flag")));
    }
    const drawing = s("g", { transform: `scale(${facing} 1)` }, thing(army === "red" ? "cannon" : "catapult"));
    mark.appendChild(at({ x: weapon.x, y: weapon.y + 14, size: 0.9 }, drawing));
  }
  return { ground, mark, show };
}

/**
 * `plan` comes from planScene. With `onPress(figure)` every figure is a button; without, the scene is one picture.
 * `update` takes {figures: {name: {standing, space}}, armies?: {red: {firing_line}, …}} and, optionally, {name: badge}.
 */
export function createScene(plan, onPress) {
  const { under, over } = landscape(plan);
  const { drawings, feet: homes } = raise(plan.buildings);
  for (const army of ARMIES) WALKERS[army].forEach((name, n) => (homes[name] = plan.circles[army][n]));
  const lines = ARMIES.map((army) => firingLine(plan, army));
  const figures = new Map(FIGURES.map((name) => [name, createFigure(name, homes[name], onPress)]));
  const overlay = s("g", null);
  const effects = s("g", { class: "cc-effects" });
  const element = s(
    "svg",
    { class: "cc-scene", viewBox: `0 0 ${plan.width} ${plan.height}`, role: onPress ? "group" : "img", "aria-label": "The battlefield" },
    s("g", { "aria-hidden": "true" }, under, lines.map((each) => each.ground), over, drawings, lines.map((each) => each.mark)),
    Array.from(figures.values(), (figure) => figure.element),
    overlay,
    effects,
  );
  const shown = new Map();

  /** Where a figure's feet go on a space, or at home for null. */
  const feetAt = (name, space) => (space ? plan.road.points[plan.road.stops[space - 1]] : homes[name]);

  function burst(feet) {
    const bang = at({ x: feet.x, y: feet.y - CHEST }, s("g", { class: "cc-burst" }, thing("burst")));
    effects.appendChild(bang);
    setTimeout(() => bang.remove(), BURST_MS);
  }

  function patch(figure, name, now, badge) {
    const was = shown.get(name);
    const key = now ? `${now.standing} ${now.space} ${badge}` : "absent";
    if (was && was.key === key) return false;
    shown.set(name, { key, standing: Boolean(now) && now.standing });
    figure.element.classList.toggle("cc-absent", !now);
    if (!now) return false;
    const fell = Boolean(was) && was.standing && !now.standing;
    if (fell) burst(figure.feet);
    figure.element.classList.toggle("down", !now.standing);
    figure.moveTo(feetAt(name, now.space));
    figure.wear(badge || null);
    if (onPress) {
      const where = now.space ? `on space ${now.space}` : isWalker(name) ? "on his circle" : "standing";
      figure.target.setAttribute("aria-label", [label(name), now.standing ? where : "down", BADGE_WORDS[badge]].filter(Boolean).join(", "));
    }
    return fell;
  }

  return {
    element,
    plan,
    figures,
    /** A layer above the figures, for the caller's own controls. */
    overlay,
    feetAt,
    /** Returns the figures that have just fallen. */
    update(game, badges = {}) {
      if (game.armies) ARMIES.forEach((army, n) => lines[n].show(game.armies[army].firing_line));
      return FIGURES.filter((name) => patch(figures.get(name), name, game.figures[name], badges[name]));
    },
    /** A place on the screen, in the scene's units. */
    locate({ clientX, clientY }) {
      const box = element.getBoundingClientRect();
      return { x: ((clientX - box.left) * plan.width) / box.width, y: ((clientY - box.top) * plan.height) / box.height };
    },
  };
}
