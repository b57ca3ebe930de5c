// The first screen of a hub that has no game yet.

import { fill, h } from "../lib/dom.js";
import { tr } from "../lib/language.js";
import { DEFAULT_KIND } from "../app/load.js";
import { ownLanguageOffer } from "./language-choice.js";
import { askForCode } from "./pairing.js";
import { button, defaultFirst, gameIcon, loading } from "./parts.js";

export function mount(root, shell) {
  const others = h("div", { class: "row welcome-others" });
  const choices = shell.paired
    ? [button(tr("Play Castle Combat"), () => shell.go(`new/${DEFAULT_KIND}`), "primary big welcome-play", "swords"), others, ownLanguageOffer(shell)]
    : [
        h("p", null, tr("This screen is watching. It shows the battle as it is fought.")),
        button(tr("Keep score on this screen"), () => askForCode(shell), "welcome-pair", "key"),
      ];
  fill(
    root,
    h(
      "div",
      { class: "welcome" },
      h("div", { class: "welcome-words" }, h("h2", null, "Battlekeep"), h("p", { class: "welcome-motto" }, tr("You take aim. It keeps the score.")), choices),
      h("div", { class: "welcome-scene" }),
    ),
  );
  if (!shell.paired) return;
  const card = ({ kind, title }) =>
    h("button", { type: "button", class: "btn kind", onclick: () => shell.go(`new/${kind}`) }, gameIcon(kind), h("span", null, title));
  loading(others, shell.get("/api/kinds"), ({ kinds }) => fill(others, defaultFirst(kinds).slice(1).map(card)));
}
