// What several pages share.

import { fill, h } from "../lib/dom.js";
import { shieldTap } from "../lib/double-tap.js";
import { icon } from "../lib/icons.js";
import { tr } from "../lib/language.js";
import { DEFAULT_KIND, gameFile } from "../app/load.js";

/** Whether a game has begun and is not over. Between two goes its phase is "setup" again, but it can be finished early. */
export const isInPlay = (game) => Boolean(game) && (game.phase === "setup" ? Boolean(game.can.finish) : game.phase !== "over");

export const gameIcon = (kind) => h("img", { class: "game-icon", src: gameFile(kind, "icon.svg"), alt: "" });

/** Shows a message in which a command stands between backticks, as the hub and the nodes write it for a terminal. */
export const withCommands = (text) => text.split("`").map((part, n) => (n % 2 ? h("code", null, part) : part));

/** A button on which a double tap acts once. */
export function button(text, act, style = "", picture = null) {
  function onclick() {
    shieldTap();
    act();
  }
  return h("button", { type: "button", class: `btn ${style}`, "data-key": text, onclick }, picture && icon(picture), h("span", null, text));
}

/** A page's title on its ribbon, and the buttons that go beside it. */
export const heading = (picture, title, ...tools) =>
  h("div", { class: "heading" }, h("h2", null, icon(picture), title), h("div", { class: "row" }, tools));

/** Calls `draw` with what was promised, or says in `root` why it never came. */
export function loading(root, promised, draw) {
  return promised.then(draw, (error) => {
    const text = "status" in error ? error.message : tr("This page did not load. Check the Wi-Fi, then try again.");
    fill(root, h("div", { class: "splash" }, h("p", { role: "alert" }, withCommands(text)), button(tr("Try again"), () => location.reload(), "primary big")));
  });
}

export const defaultFirst = (kinds) => [...kinds.filter((k) => k.kind === DEFAULT_KIND), ...kinds.filter((k) => k.kind !== DEFAULT_KIND)];

/** A card for each game. `onChoose` gets the `wanted` one at once, or else the default, and then each one tapped. */
export function kindPicker(kinds, wanted, onChoose) {
  const entries = defaultFirst(kinds);
  let chosen = null;
  const cards = entries.map((entry) =>
    h("button", { type: "button", class: "btn kind", onclick: () => choose(entry) }, gameIcon(entry.kind), h("span", null, entry.title)),
  );

  function choose(entry) {
    if (entry === chosen) return;
    chosen = entry;
    cards.forEach((card, n) => card.setAttribute("aria-pressed", String(entries[n] === entry)));
    onChoose(entry);
  }

  choose(entries.find((entry) => entry.kind === wanted) || entries[0]);
  return h("div", { class: "kinds", role: "group", "aria-label": tr("Which game?") }, cards);
}
