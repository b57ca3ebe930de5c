// Small parts that the view's panels share.

import { fill, h } from "../../lib/dom.js";

const DOUBLE_TAP_MS = 450;

/** A button with a picture for those who cannot read its words yet. */
export const button = ({ key, art, text, kind = "", ...attrs }) =>
  h("button", { type: "button", class: `btn cc-button ${kind}`, "data-key": key, ...attrs }, art, text && h("span", null, text));

/** Returns `show(...facts)`, which redraws `element` with `draw(...facts)` only if they changed, and says if it did. */
export function panel(element, draw) {
  let shown = null;
  return (...facts) => {
    const key = JSON.stringify(facts);
    if (key === shown) return false;
    shown = key;
    fill(element, draw(...facts));
    return true;
  };
}

/** Lays an invisible cover over a part of the screen for as long as a double tap lasts. */
export function cover({ left, top, width, height }) {
  const lid = h("div", { class: "cc-cover" });
  Object.assign(lid.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
  document.body.appendChild(lid);
  setTimeout(() => lid.remove(), DOUBLE_TAP_MS);
}

/**
 * A tap changes what lies under the finger: Red's dice become Blue's, an arrow becomes its walker, a figure becomes a
 * sheet. Covering the spot makes the second half of a double tap do nothing, whatever is there by then.
 */
export function coverTap({ clientX, clientY, detail }) {
  const byKeyboard = detail === 0;
  if (!byKeyboard) cover({ left: clientX - 24, top: clientY - 24, width: 48, height: 48 });
}

/** Opens a sheet that any of its own buttons closes. `draw(act)` gives its contents; `act(action)` sends a choice. */
export function choose(shell, title, draw) {
  const body = h("div", { class: "cc-choices" });
  body.addEventListener("click", coverTap, true);
  let sheet = null;
  fill(
    body,
    draw((action) => {
      sheet.close();
      shell.act(action);
    }),
  );
  sheet = shell.sheet(title, body);
  return { close: () => document.body.contains(body) && sheet.close() };
}
