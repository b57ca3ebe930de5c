// Buttons with pictures, and sheets of them. They need playset.css.

import { h } from "../lib/dom.js";

/** A button with a picture for those who cannot read its words yet. */
export const button = ({ key, art, text, kind = "", ...attrs }) =>
  h("button", { type: "button", class: `btn cc-button ${kind}`, "data-key": key, ...attrs }, art, h("span", null, text));

/** Opens a sheet of choices. `draw(act)` gives its contents, and `act(action)` closes it and sends the choice. */
export function openChoices(shell, title, draw) {
  const act = (action) => {
    sheet.close();
    shell.act(action);
  };
  const sheet = shell.sheet(title, h("div", { class: "cc-choices" }, draw(act)));
  return sheet;
}
