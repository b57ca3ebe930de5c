// Both armies at their posts, as a picture on which to pick a figure. It needs playset.css.

import { fill, h, s } from "../lib/dom.js";
import { shieldTap } from "../lib/double-tap.js";
import { drawBuildings } from "./buildings.js";
import { createFigure } from "./figures.js";
import { circle } from "./landscape.js";
import { ARMIES, ARMY_NAME, namesOf, WALKERS } from "./pieces.js";
import { figureUpdater } from "./scene.js";

export const [WIDTH, HEIGHT] = [356, 400];
const MIDDLE = WIDTH / 2;

// Each army has a picture of its own, so that on a phone they stack at a size that fingers can use.
const POSTS = {
  red: {
    barrier: { x: MIDDLE, y: 126 },
    "shield-1": { x: MIDDLE - 120, y: 236 },
    "shield-2": { x: MIDDLE - 40, y: 250 },
    "shield-3": { x: MIDDLE + 40, y: 250 },
    "shield-4": { x: MIDDLE + 120, y: 236 },
  },
  blue: { castle: { x: MIDDLE, y: 156 } },
};

/** One army at its posts. `onPress` and `update` are as for a scene, and `figures` is a Map by id. */
export function armyPicture(army, onPress) {
  const { drawings, feet } = drawBuildings(POSTS[army]);
  const circles = WALKERS[army].map((name, n, all) => {
    feet[name] = { x: MIDDLE + (n - (all.length - 1) / 2) * (WIDTH / all.length - 2), y: HEIGHT - 18 };
    return circle(army, feet[name]);
  });
  const figures = new Map(Object.keys(feet).map((name) => [name, createFigure(name, feet[name], onPress)]));
  const element = s(
    "svg",
    { class: "cc-scene", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: onPress ? "group" : "img", "aria-label": `${ARMY_NAME[army]}'s army` },
    s("rect", { width: WIDTH, height: HEIGHT, fill: "#a9dcf5" }),
    s("path", { d: `M0 160Q${MIDDLE} 110 ${WIDTH} 160V${HEIGHT}H0z`, fill: "#8cc765" }),
    drawings,
    circles,
    Array.from(figures.values(), (figure) => figure.element),
  );
  return { element, figures, ...figureUpdater(element, WIDTH, figures, (name) => feet[name]) };
}

/** `onPick(figure)` is called for a tap or a key. `mark(figures)` highlights those figures, and no others. */
export function figurePicker({ onPick }) {
  const pictures = ARMIES.map((army) => armyPicture(army, onPick));
  const element = h("div", { class: "cc-picker" }, pictures.map((picture) => h("div", null, picture.element)));
  function mark(marked) {
    for (const { figures } of pictures) {
      figures.forEach((figure, name) => figure.button.setAttribute("aria-pressed", String(marked.includes(name))));
    }
  }
  mark([]);
  return { element, mark };
}

/** A folded part of a new-game form. `read()` gives its `left_out`. */
export function lostFigures(before) {
  let lost = before;
  const summary = h("summary", null);
  const picker = figurePicker({
    onPick(figure) {
      shieldTap();
      show(lost.includes(figure) ? lost.filter((name) => name !== figure) : [...lost, figure]);
    },
  });
  function show(figures) {
    lost = figures;
    picker.mark(lost);
    fill(summary, `Lost figures: ${lost.length > 0 ? namesOf(lost) : "none"}`);
  }
  show(before);
  const hint = h("p", null, "Tap any figure that your box has lost, and the game is played without him.");
  return { element: h("details", { class: "panel cc-lost" }, summary, hint, picker.element), read: () => lost };
}
