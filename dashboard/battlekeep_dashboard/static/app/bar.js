// The bar at the top of every page, and its menu.

import { h, redrawn } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { tr } from "../lib/language.js";
import { loadPage } from "./load.js";

function button(name, picture, style, onclick, ...words) {
  const attrs = { type: "button", class: `btn ${style}`, "data-key": name, "aria-label": words.length ? null : name, onclick };
  return h("button", attrs, icon(picture), words);
}

const label = (text) => h("span", { class: "bar-label" }, text);

function menu(shell, game) {
  const entry = (page, picture, text) =>
    button(text, picture, page === "new" ? "primary" : "", () => {
      sheet.close();
      shell.go(page);
    }, h("span", null, text));
  const sheet = shell.sheet(
    tr("Menu"),
    h(
      "nav",
      { class: "menu" },
      entry("play", "castle", game ? tr("The game") : tr("Home")),
      shell.paired && entry("new", "swords", tr("New game")),
      entry("rules", "book", tr("Rules")),
      entry("history", "cup", tr("History")),
      entry("sensors", "target", tr("Sensors")),
      shell.paired && entry("playset", "camera", tr("Playset")),
      entry("tablet", "tablet", tr("This tablet")),
      shell.paired && shell.switchOffButton,
    ),
  );
}

/** Undo's words change with every hit, so this button is updated in place and the rest of the bar is not redrawn. */
function undoButton(shell) {
  let undo = null;
  const words = h("span", { class: "bar-undo-words" });
  const showWords = redrawn(words, (text) => [tr("Undo"), " ", text && h("small", null, text)]);
  const element = button("undo", "undo", "bar-undo", () => (undo.run ? undo.run() : shell.act({ type: "undo", target: undo.id })), words);
  return {
    element,
    show(next) {
      undo = next;
      element.disabled = !undo;
      showWords(undo ? undo.text : null);
    },
  };
}

/** Returns the function that draws the bar. */
export function bar(element, shell, toggleSound) {
  const pair = () =>
    loadPage("pairing").then(
      (page) => page.askForCode(shell),
      () => shell.toast(tr("The hub did not answer. Check the Wi-Fi, then reload this page.")),
    );
  const logo = h("img", { src: "/static/art/logo.svg", alt: "", width: 36, height: 36 });
  const brand = h("h1", { class: "bar-brand" }, logo, h("span", null, "Battlekeep"));
  const undo = undoButton(shell);
  const draw = redrawn(element, ({ paired, offGamePage, muted, game }) => {
    const style = paired ? "quiet" : "faint";
    const playing = paired && game;
    element.className = playing || offGamePage ? "crowded" : "";
    return [
      button(tr("Menu"), "menu", style, () => menu(shell, game)),
      offGamePage && button("back", "back", "primary", () => shell.go("play"), label(game ? tr("Back to the game") : tr("Home"))),
      brand,
      // Only the game's own page shows what Undo did.
      playing && !offGamePage && undo.element,
      playing && game.pause && button("pause", "pause", style, () => shell.act({ type: "pause" }), label(tr("Pause"))),
      playing && game.resume && button("pause", "play", "green", () => shell.act({ type: "resume" }), label(tr("Resume"))),
      h(
        "button",
        { type: "button", class: `btn ${style}`, "data-key": "mute", "aria-label": tr("Mute"), "aria-pressed": String(muted), onclick: toggleSound },
        icon(muted ? "muted" : "sound"),
      ),
      !paired && button("pair", "key", style, pair, label(tr("Pair"))),
    ];
  });
  return ({ game, viewUndo, offGamePage, muted }) => {
    const can = (game && game.can) || {};
    undo.show(viewUndo || (game && game.undo));
    draw({ paired: shell.paired, offGamePage, muted, game: game && { pause: can.pause, resume: can.resume } });
  };
}
