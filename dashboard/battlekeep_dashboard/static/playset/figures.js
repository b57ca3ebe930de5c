// A figure as it appears in a scene: his drawing, his wrecked target, his badge and his touch target.

import { s } from "../lib/dom.js";
import { soldier, thing } from "./art.js";
import { isWalker, label } from "./pieces.js";
import { TARGET } from "./plan.js";

/** From a figure's feet up to the middle of his touch target. */
export const CHEST = 24;

/** An invisible square that is a button for fingers, the keyboard and screen readers. Drawings take no touches. */
export function touchTarget(y, name, key, onPress) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    if (!event.repeat) onPress();
  };
  const square = { x: -TARGET / 2, y: y - TARGET / 2, width: TARGET, height: TARGET, rx: 10 };
  return s("rect", { class: "cc-target", ...square, role: "button", tabindex: 0, "aria-label": name, "data-key": key, onclick: () => onPress(), onkeydown });
}

export function createFigure(name, feet, onPress) {
  const badge = s("g", { class: "cc-badge", transform: "translate(19 -50)" });
  const target = onPress && touchTarget(-CHEST, label(name), name, () => onPress(name));
  const element = s(
    "g",
    { class: "cc-figure", "data-figure": name },
    target,
    !isWalker(name) && s("g", { class: "cc-wreck" }, thing("wreck")),
    s("g", { "aria-hidden": "true" }, soldier(name)),
    badge,
  );
  let worn = null;

  const figure = {
    element,
    target,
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
