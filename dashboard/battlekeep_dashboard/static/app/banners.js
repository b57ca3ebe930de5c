import { fill, h, redrawn } from "../lib/dom.js";
import { icon } from "../lib/icons.js";

/** Returns the function that shows the hub's problems. One that a player hides comes back if it happens again. */
export function problemsBanner(element) {
  let current = [];
  let hidden = [];

  function hide(text) {
    hidden.push(text);
    show(current);
  }

  const draw = redrawn(element, (texts) =>
    texts.map((text) =>
      h(
        "div",
        { class: "problem" },
        icon("warning"),
        h("p", null, text.replace(/`/g, "")),
        h("button", { type: "button", class: "btn", "aria-label": "Hide this message", onclick: () => hide(text) }, icon("close")),
      ),
    ),
  );

  function show(texts) {
    current = texts;
    hidden = hidden.filter((text) => texts.includes(text));
    draw(texts.filter((text) => !hidden.includes(text)));
  }

  return show;
}

/** Returns the function that shows or hides "Lost the hub". It pushes the page down, so that it covers no score. */
export function lostBanner(element) {
  return (lost) => {
    if (lost === element.hasChildNodes()) return;
    fill(element, lost && h("p", null, icon("no-wifi"), "Lost the hub, so this score may be old. Trying again…"));
    // A view that fits itself to the page listens for this.
    window.dispatchEvent(new Event("resize"));
  };
}
