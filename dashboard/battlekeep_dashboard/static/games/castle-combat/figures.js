// A figure as it appears in a scene: his drawing, his wrecked target, his badge and his touch target.

import { s } from "../../lib/dom.js";
import { at, soldier, thing } from "./art.js";
import { BUILDINGS } from "./buildings.js";
import { isWalker, label } from "./pieces.js";
import { TARGET } from "./plan.js";

/** From a figure's feet up to the middle of his touch target. */
export const CHEST = 24;

/** Makes a drawing act as a button for fingers, the keyboard and screen readers. */
export function pressable(element, onPress) {
  element.setAttribute("role", "button");
  element.setAttribute("tabindex", "0");
  element.addEventListener("click", onPress);
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    if (!event.repeat) onPress();
  });
  return element;
}

export const touchTarget = (cy) => s("circle", { class: "cc-target", cy, r: TARGET / 2 });

/** Draws buildings at their centres, and says where that puts the feet of the figures on them. */
export function raise(centres) {
  const feet = {};
  const drawings = Object.entries(centres).map(([name, centre]) => {
    for (const [figure, [x, y]] of Object.entries(BUILDINGS[name].feet)) feet[figure] = { x: centre.x + x, y: centre.y + y };
    return at(centre, BUILDINGS[name].draw());
  });
  return { drawings, feet };
}

export function createFigure(name, feet, onPress) {
  const badge = s("g", { class: "cc-badge", transform: "translate(19 -50)" });
  const element = s(
    "g",
    { class: "cc-figure", "data-figure": name, "aria-label": onPress && label(name) },
    touchTarget(-CHEST),
    !isWalker(name) && s("g", { class: "cc-wreck" }, thing("wreck")),
    soldier(name),
    badge,
  );
  if (onPress) pressable(element, () => onPress(name));
  let worn = null;

  const figure = {
    element,
    feet: null,
    moveTo(place) {
      if (place === figure.feet) return;
      figure.feet = place;
      element.style.transform = `translate(${place.x}px, ${place.y}px)`;
    },
    /** `kind` is one of art.js's badges, or null for none. */
    wear(kind) {
      if (kind === worn) return;
      worn = kind;
      badge.textContent = "";
      if (kind) badge.appendChild(thing(kind));
      element.setAttribute("data-badge", kind || "");
    },
  };
  figure.moveTo(feet);
  return figure;
}
