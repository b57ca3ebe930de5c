import { h } from "./dom.js";
import { tr } from "./language.js";

const CONFETTI = 36;

function confetti(_, n) {
  const piece = h("i");
  piece.style.left = `${(n * 37) % 100}%`;
  piece.style.animationDelay = `${(n * 173) % 2400}ms`;
  piece.style.animationDuration = `${2600 + ((n * 311) % 1700)}ms`;
  return piece;
}

/** A celebration that covers the view's root. The bar, and so Undo, stays in reach. */
export function winnerBanner({ title, subtitle, art, buttons = [] }) {
  const button = ({ label, art: picture, onclick, primary }) =>
    h("button", { type: "button", class: primary ? "btn big primary" : "btn big", "data-key": `winner-${label}`, onclick }, picture, label);
  return h(
    "section",
    { class: "winner", "aria-label": tr("The result") },
    h("div", { class: "winner-rays" }),
    h("div", { class: "winner-confetti" }, Array.from({ length: CONFETTI }, confetti)),
    h(
      "div",
      { class: "winner-card" },
      h("div", { class: "winner-art" }, art || h("img", { src: "/static/art/trophy.svg", alt: "" })),
      h("h2", { class: "winner-title" }, title),
      subtitle && h("p", { class: "winner-subtitle" }, subtitle),
      h("div", { class: "row" }, buttons.map(button)),
    ),
  );
}
