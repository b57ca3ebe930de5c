// The hub answers faster than a finger lifts, so the second half of a double tap would land on whatever
// the first put there: the other army's dice, or the next thing to undo.

import { h } from "./dom.js";

const DOUBLE_TAP_MS = 350;
const CHANGED_MS = 400;

let tap = null;

document.addEventListener(
  "click",
  (event) => {
    // A click from the keyboard has no place on the screen.
    tap = event.detail > 0 ? event : null;
    setTimeout(() => (tap = null));
  },
  true,
);

// Holding Enter down would click again and again.
document.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault(), true);

/** Covers a whole element for a moment. Use it when a sensor changes its buttons, perhaps just as a finger comes down. */
export function blockTaps(element, ms = CHANGED_MS) {
  const cover = element.appendChild(h("div", { class: "tap-shield" }));
  Object.assign(cover.style, { position: "absolute", top: 0, left: 0, width: "100%", height: "100%", margin: 0 });
  setTimeout(() => cover.remove(), ms);
}

/** Call it in a click handler. It covers the tapped spot for a moment, so that a double tap acts once. */
export function shieldTap() {
  if (!tap) return;
  const shield = h("div", { class: "tap-shield" });
  shield.style.left = `${tap.clientX}px`;
  shield.style.top = `${tap.clientY}px`;
  document.body.append(shield);
  setTimeout(() => shield.remove(), DOUBLE_TAP_MS);
  tap = null;
}
