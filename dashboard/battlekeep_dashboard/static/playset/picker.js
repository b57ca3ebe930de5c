// Both armies at their posts, as a picture on which to pick a figure. It needs playset.css.

import { fill, h, s } from "../lib/dom.js";
import { shieldTap } from "../lib/double-tap.js";
import { tr } from "../lib/language.js";
import { drawBuildings } from "./buildings.js";
import { createFigure, passToNearest } from "./figures.js";
import { circle, landscape } from "./landscape.js";
import { ARMIES, ARMY_NAME, BUILT_IN, FIGURES, figuresIn, namesOf, WALKERS } from "./pieces.js";
import { figureUpdater } from "./scene.js";
import { planTokens } from "./token-plan.js";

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

function builtInCamp(army) {
  const { drawings, feet } = drawBuildings(POSTS[army]);
  const circles = WALKERS[army].map((name, n, all) => {
    feet[name] = { x: MIDDLE + (n - (all.length - 1) / 2) * (WIDTH / all.length - 2), y: HEIGHT - 18 };
    return circle(army, feet[name]);
  });
  const sky = s("rect", { width: WIDTH, height: HEIGHT, fill: "#a9dcf5" });
  const hill = s("path", { d: `M0 160Q${MIDDLE} 110 ${WIDTH} 160V${HEIGHT}H0z`, fill: "#8cc765" });
  return { width: WIDTH, height: HEIGHT, homes: new Map(Object.entries(feet)), scenery: [sky, hill, drawings, circles] };
}

function tokenCamp(army) {
  const plan = planTokens({ width: WIDTH, height: HEIGHT, figures: figuresIn(army) });
  return { ...plan, scenery: landscape(plan).under };
}

/** One army at its posts, in the proportions of WIDTH to HEIGHT. `onPress` and `update` are as for a scene. `figures` is a Map by id. */
export function armyPicture(army, onPress) {
  const { width, height, homes, scenery } = BUILT_IN ? builtInCamp(army) : tokenCamp(army);
  const figures = new Map(Array.from(homes, ([name, feet]) => [name, createFigure(name, feet, onPress)]));
  const element = s(
    "svg",
    { class: "cc-scene", viewBox: `0 0 ${width} ${height}`, role: onPress ? "group" : "img", "aria-label": tr("{side}'s army", { side: ARMY_NAME[army] }), onclick: onPress && passToNearest },
    scenery,
    Array.from(figures.values(), (figure) => figure.element),
  );
  return { element, figures, ...figureUpdater(element, width, figures, (name) => homes.get(name)) };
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

/** The part of a new-game form where lost figures are picked. `read()` gives them, for the option `left_out`. */
export function lostFigures(before) {
  // The last game may have been played with another playset.
  let lost = before.filter((figure) => FIGURES.includes(figure));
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
    fill(summary, lost.length > 0 ? tr("Lost figures: {figures}", { figures: namesOf(lost) }) : tr("Lost figures: none"));
  }
  show(lost);
  const hint = h("p", null, tr("Tap any figure that your box has lost, and the game is played without him."));
  return { element: h("details", { class: "panel cc-lost" }, summary, hint, picker.element), read: () => lost };
}
