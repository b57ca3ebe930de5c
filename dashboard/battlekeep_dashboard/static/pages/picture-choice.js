// A choice that is made by picture, and spoken, for a player who cannot read. It needs new.css.

import { h } from "../lib/dom.js";

/**
 * A row of buttons, of which one is pressed. Each choice is `{value, picture, title}`, and may have a `detail` to show
 * and other words to be `spoken`. `onChoose(value)` is called for a tap, and not for `set(value)`.
 */
export function pictureChoice(shell, { label, choices, value, onChoose = () => {} }) {
  let chosen;

  function set(next) {
    chosen = next;
    buttons.forEach((button, n) => button.setAttribute("aria-pressed", String(choices[n].value === next)));
  }

  function tapped(choice) {
    shell.say(choice.spoken || choice.title);
    if (choice.value === chosen) return;
    set(choice.value);
    onChoose(chosen);
  }

  const buttons = choices.map((choice) =>
    h(
      "button",
      { type: "button", class: "btn", onclick: () => tapped(choice) },
      h("span", { class: "choice-picture", "aria-hidden": "true" }, choice.picture),
      h("span", null, choice.title, choice.detail && [" ", h("small", null, choice.detail)]),
    ),
  );
  set(value);
  return { element: h("div", { class: "choices", role: "group", "aria-label": label }, buttons), read: () => chosen, set };
}
