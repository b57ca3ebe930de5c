// The battlefield, built once for a plan and then updated in place. It knows no game's rules.

import { h, s } from "../lib/dom.js";
import { tr, trContext } from "../lib/language.js";
import { icon } from "./art.js";
import { drawBuildings } from "./buildings.js";
import { createFigure, passToNearest } from "./figures.js";
import { CHEST } from "./geometry.js";
import { landscape } from "./landscape.js";
import { ARMIES, FIGURES, isWalker, nameOf, WALKERS } from "./pieces.js";

const BURST_MS = 900;
const BURST_SIZE = 140;
const SHEET_SIZE = 100;
const BADGE_WORDS = {
  unset: trContext("a figure's state", "not set"),
  yes: trContext("a figure's state", "set"),
  tap: trContext("a figure's state", "scored by tap"),
  ask: trContext("a figure's state", "in question"),
  rest: trContext("a figure's state", "sitting out"),
  unsure: trContext("a figure's state", "unsure"),
};

function whereHeIs(name, { standing, space }) {
  if (!standing) return trContext("a figure's state", "down");
  if (space) return trContext("a figure's state", "on space {number}", { number: space });
  return isWalker(name) ? trContext("a figure's state", "on his circle") : trContext("a figure's state", "standing");
}

/** Returns `update` and `hasFallen` for a picture that is `width` units wide. `figures` is a Map by id. */
export function figureUpdater(element, width, figures, feetAt) {
  const shown = new Map();
  /** Whether he is down `now`, but is still shown standing. */
  const hasFallen = (name, now) => Boolean(now) && !now.standing && shown.has(name) && shown.get(name).standing;

  /** The burst is an element on top of the SVG. If it were inside, each of its frames would repaint the battlefield. */
  function showBurst(feet) {
    const burst = h("div", { class: "cc-burst" }, icon("burst"));
    // Even a top margin in percent is a share of the width, so these follow the scene's scale.
    const percent = (units) => `${(100 * units) / width}%`;
    const corner = (centre) => percent(centre - BURST_SIZE / 2);
    Object.assign(burst.style, { width: percent(BURST_SIZE), marginLeft: corner(feet.x), marginTop: corner(feet.y - CHEST) });
    element.after(burst);
    setTimeout(() => burst.remove(), BURST_MS);
  }

  /** Brings one figure up to date. Returns whether he has just fallen. */
  function updateFigure(figure, name, now, badge, owners) {
    const was = shown.get(name);
    const fell = hasFallen(name, now);
    const key = now ? `${now.standing} ${now.space} ${badge}` : "absent";
    if (was && was.key === key) return false;
    shown.set(name, { key, standing: Boolean(now) && now.standing });
    figure.element.classList.toggle("cc-absent", !now);
    if (!now) return false;
    if (fell) showBurst(figure.feet);
    if (figure.sheet) {
      figure.sheet.classList.remove("cc-falling");
      figure.sheet.classList.toggle("cc-asked", badge === "ask");
    }
    figure.element.classList.toggle("down", !now.standing);
    figure.moveTo(feetAt(name, now.space));
    figure.showBadge(badge || null);
    if (figure.button) figure.button.setAttribute("aria-label", [nameOf(name, owners), whereHeIs(name, now), BADGE_WORDS[badge]].filter(Boolean).join(", "));
    return fell;
  }

  const names = Array.from(figures.keys());
  return {
    /** Returns the figures that have just fallen. */
    update: (game, badges = {}) => names.filter((name) => updateFigure(figures.get(name), name, game.figures[name], badges[name], game.names)),
    hasFallen,
  };
}

const wholeSheet = (plan, ...drawings) => s("svg", { viewBox: `0 0 ${plan.width} ${plan.height}`, role: "presentation" }, drawings);

/** A sheet just large enough for a figure who never moves. */
function smallSheet(plan, { element, feet }) {
  // It stays inside the scene, which would otherwise scroll sideways.
  const corner = (centre, whole) => Math.max(0, Math.min(centre - SHEET_SIZE / 2, whole - SHEET_SIZE));
  const [x, y] = [corner(feet.x, plan.width), corner(feet.y - CHEST, plan.height)];
  const sheet = s("svg", { class: "cc-small-sheet", viewBox: `${x} ${y} ${SHEET_SIZE} ${SHEET_SIZE}`, role: "presentation" }, element);
  const [across, down] = [plan.width, plan.height].map((whole) => (units) => `${(100 * units) / whole}%`);
  Object.assign(sheet.style, { left: across(x), top: down(y), width: across(SHEET_SIZE), height: down(SHEET_SIZE) });
  return sheet;
}

/**
 * `plan` comes from planScene or planTokens. With `onPress(figure)` every figure is a button; without, the scene is one picture.
 * `update` takes {figures: {name: {standing, space}}} and, optionally, {name: badge}.
 */
export function createScene(plan, onPress) {
  const { under, over, trees } = landscape(plan);
  const { drawings, feet: homes } = drawBuildings(plan.buildings);
  for (const army of ARMIES) WALKERS[army].forEach((name, n) => (homes[name] = plan.circles[army][n]));
  if (plan.homes) plan.homes.forEach((feet, name) => (homes[name] = feet));
  const figures = new Map(FIGURES.map((name) => [name, createFigure(name, homes[name], onPress)]));
  // Empty layers for a game's own drawings: on the road and under its spaces, just behind the figures, and over them.
  const layers = { onRoad: s("g", null), behindFigures: s("g", null), overFigures: s("g", null) };
  // A browser lays out and paints a whole SVG again for any change in it. So each figure is on a transparent SVG of his own: a sheet.
  figures.forEach((figure, name) => (figure.sheet = isWalker(name) ? wholeSheet(plan, figure.element) : smallSheet(plan, figure)));
  const sheetsOf = (names) => names.map((name) => figures.get(name).sheet);
  const element = h(
    "div",
    { class: "cc-scene", role: onPress ? "group" : "img", "aria-label": tr("The battlefield"), onclick: onPress && passToNearest },
    h("div", { class: "cc-sheets", "aria-hidden": "true" }, wholeSheet(plan, under, layers.onRoad, over, drawings), wholeSheet(plan, layers.behindFigures)),
    sheetsOf(FIGURES.filter((name) => !isWalker(name))),
    h("div", { class: "cc-sheets" }, sheetsOf(FIGURES.filter(isWalker)), wholeSheet(plan, layers.overFigures)),
  );

  /** Where a figure's feet go on a space, or at home for null. */
  const feetAt = (name, space) => (space ? plan.road.points[plan.road.stops[space - 1]] : homes[name]);

  const { update, hasFallen } = figureUpdater(element, plan.width, figures, feetAt);

  return {
    element,
    plan,
    figures,
    trees,
    layers,
    feetAt,
    update,
    /** Fades whoever has just fallen, and leaves all else to `update`. Returns whether anybody has fallen. */
    showFalls(game) {
      const fallen = FIGURES.filter((name) => hasFallen(name, game.figures[name]));
      for (const sheet of sheetsOf(fallen)) sheet.classList.add("cc-falling");
      return fallen.length > 0;
    },
    /** A place on the screen, in the scene's units. */
    locate({ clientX, clientY }) {
      const box = element.getBoundingClientRect();
      return { x: ((clientX - box.left) * plan.width) / box.width, y: ((clientY - box.top) * plan.height) / box.height };
    },
  };
}
