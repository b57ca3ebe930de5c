// A figure as it appears in a scene: his drawing, his wrecked target, his badge and his touch area.

import { s } from "../lib/dom.js";
import { at, picture, soldier, sprite } from "./art.js";
import { CHEST, TOUCH_SIZE } from "./geometry.js";
import { isBuiltIn, isWalker, nameOf } from "./pieces.js";

export { CHEST };

// A tap that is further than this from every touch area does nothing.
const NEAR_PX = 32;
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

/** A click handler for a scene. On a small screen a touch area is less than a finger wide, so a miss goes to the nearest. */
export function passToNearest({ target, currentTarget: scene, clientX, clientY, detail }) {
  if (target !== scene) return;
  const gapTo = ({ left, right, top, bottom }) => Math.hypot(Math.max(left - clientX, clientX - right, 0), Math.max(top - clientY, clientY - bottom, 0));
  const [nearest] = Array.from(scene.querySelectorAll(".cc-target"), (area) => ({ area, gap: gapTo(area.getBoundingClientRect()) })).sort((a, b) => a.gap - b.gap);
  if (nearest.gap <= NEAR_PX) nearest.area.dispatchEvent(new MouseEvent("click", { clientX, clientY, detail }));
}

export function createFigure(name, feet, onPress) {
  const badge = s("g", { class: "cc-badge", transform: `translate(${BADGE_PLACE.x} ${BADGE_PLACE.y})` });
  const button = onPress && touchArea(-CHEST, nameOf(name), name, () => onPress(name));
  const element = s(
    "g",
    { class: "cc-figure", "data-figure": name },
    button,
    isBuiltIn(name) && !isWalker(name) && s("g", { class: "cc-wreck" }, sprite("wreck")),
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
