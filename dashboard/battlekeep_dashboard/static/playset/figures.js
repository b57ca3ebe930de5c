// A figure as it appears in a scene: his drawing, his wrecked target, his badge and his touch area.

import { s } from "../lib/dom.js";
import { at, picture, soldier, sprite } from "./art.js";
import { isWalker, nameOf } from "./pieces.js";
import { TOUCH_SIZE } from "./plan.js";

/** From a figure's feet up to the middle of his touch area. */
export const CHEST = 24;

const BADGE_PLACE = { x: 19, y: -50 };

/** A picture of any figure of any playset, to go in HTML. He lies if he is `down`. `badge` names one of art.js's badges. */
export const figurePicture = (figure, { down = false, badge = null } = {}) =>
  picture("-37 -70 74 78", s("g", { class: down && "down" }, soldier(figure)), badge && at(BADGE_PLACE, sprite(badge)));

/** The attributes that make an SVG shape a button for fingers, the keyboard and screen readers. */
export function buttonAttributes(onPress) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    if (!event.repeat) onPress();
  };
  return { role: "button", tabindex: 0, onclick: () => onPress(), onkeydown };
}

/** An invisible square that is a button. The drawings themselves take no touches. */
export function touchArea(y, name, key, onPress) {
  const square = { x: -TOUCH_SIZE / 2, y: y - TOUCH_SIZE / 2, width: TOUCH_SIZE, height: TOUCH_SIZE, rx: 10 };
  return s("rect", { class: "cc-target", ...square, ...buttonAttributes(onPress), "aria-label": name, "data-key": key });
}

export function createFigure(name, feet, onPress) {
  const badge = s("g", { class: "cc-badge", transform: `translate(${BADGE_PLACE.x} ${BADGE_PLACE.y})` });
  const button = onPress && touchArea(-CHEST, nameOf(name), name, () => onPress(name));
  const element = s(
    "g",
    { class: "cc-figure", "data-figure": name },
    button,
    !isWalker(name) && s("g", { class: "cc-wreck" }, sprite("wreck")),
    s("g", { "aria-hidden": "true" }, soldier(name)),
    badge,
  );
  let shownBadge = null;

  const figure = {
    element,
    button,
    feet: null,
    moveTo(place) {
      if (place === figure.feet) return;
      figure.feet = place;
      element.style.transform = `translate(${place.x}px, ${place.y}px)`;
    },
    /** `kind` is one of art.js's badges, or null for none. */
    showBadge(kind) {
      if (kind === shownBadge) return;
      shownBadge = kind;
      badge.textContent = "";
      if (kind) badge.appendChild(sprite(kind));
      element.setAttribute("data-badge", kind || "");
    },
  };
  figure.moveTo(feet);
  return figure;
}
