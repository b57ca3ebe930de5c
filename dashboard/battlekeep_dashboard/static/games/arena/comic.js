// A game's rules on one screen, as a comic strip.

import { fill, h } from "../../lib/dom.js";

/** Each panel is `[title, words, ...pictures]`. A picture that is text is shown as a large sign. */
export function comic(root, panels) {
  const picture = (item) => (typeof item === "string" ? h("b", null, item) : item);
  const panel = ([title, words, ...pictures], n) =>
    h(
      "li",
      { class: `panel seat-${n + 1}` },
      h("div", { class: "arena-strip", "aria-hidden": "true" }, pictures.map(picture)),
      h("h3", null, title),
      h("p", null, words),
    );
  fill(root, h("ol", { class: "arena-comic" }, panels.map(panel)));
}
