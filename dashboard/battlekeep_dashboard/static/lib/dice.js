import { h, s } from "./dom.js";
import { tr } from "./language.js";

// Each face's pips, as cells of a three-by-three grid.
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** A die that shows pips up to six, and any other value as text. */
export function die(value) {
  const pips = PIPS[value];
  return s(
    "svg",
    { class: "die", viewBox: "0 0 48 48", role: "img", "aria-label": tr("Die showing {value}", { value }) },
    s("rect", { x: 2, y: 2, width: 44, height: 44, rx: 10, fill: "#fffdf6", stroke: "#2b1d12", "stroke-width": 2.5 }),
    pips
      ? pips.map((cell) => s("circle", { cx: 13 + (cell % 3) * 11, cy: 13 + Math.floor(cell / 3) * 11, r: 4.3, fill: "#2b1d12" }))
      : s("text", { x: 24, y: 33, "text-anchor": "middle", "font-size": 25, "font-weight": 900, fill: "#2b1d12" }, value),
  );
}

/**
 * One big button for each value that real dice can show and, with `onRoll`, one that has the tablet roll.
 * `caption` is the label as it is drawn, if that needs markup.
 */
export function dicePad({ label, caption = label, values, onPick, onRoll, rollLabel = tr("Roll for me") }) {
  const key = (value) =>
    h("button", { type: "button", class: "btn dice-key", "data-key": `dice-${value}`, onclick: () => onPick(value) }, value);
  const picture = die(5);
  picture.setAttribute("aria-hidden", "true");
  return h(
    "div",
    { class: "dice-pad", role: "group", "aria-label": label },
    label && h("p", { class: "dice-label" }, caption),
    h(
      "div",
      { class: "dice-keys" },
      values.map(key),
      onRoll &&
        h("button", { type: "button", class: "btn primary dice-roll", "data-key": "dice-roll", onclick: () => onRoll() }, picture, rollLabel),
    ),
  );
}
