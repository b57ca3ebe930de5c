// Shows the page that the address names: #/history/3 is pages/history.js, mounted with the argument "3".
// A new page goes in pages/, in PAGES below, and in the menu in bar.js.
// A page is `mount(root, shell, argument)`, which may return `{update(game, state), destroy()}`, as a game's view does.

import { fill, h } from "../lib/dom.js";
import { tr } from "../lib/language.js";
import { loadGame, loadPage } from "./load.js";
import { closeSheet } from "./overlays.js";

const PAGES = ["new", "rules", "history", "sensors", "sensor-check", "teach", "tablet", "playset"];
// A spectator is asked to pair in place of these.
const NEED_PAIRING = ["new", "teach", "history", "sensors", "sensor-check", "playset"];

export function route() {
  const [, name, argument] = location.hash.split("/");
  return PAGES.includes(name) ? { name, argument } : { name: "play" };
}

export function router(shell) {
  let current = { key: null, view: null };
  let latest;
  let broken = false;

  // The hub sends a screen to #/expired if its pairing link is an old one.
  function explainExpiredLink() {
    history.replaceState(null, "", "/");
    if (!shell.paired) loadPage("pairing").then((page) => page.askForCode(shell, { linkExpired: true }), () => shell.toast(tr("That pairing link has expired.")));
  }

  function choose(game) {
    const { name, argument } = route();
    if (name === "play" && game) return { key: `${game.kind} ${game.id}`, load: () => loadGame(game.kind, "view") };
    let page = name === "play" ? "welcome" : name;
    if (NEED_PAIRING.includes(name) && !shell.paired) page = name === "new" ? "welcome" : "pairing";
    return { key: `${page}/${argument}`, load: () => loadPage(page), argument };
  }

  async function open(page, { load, argument }) {
    const root = h("div", { class: "page", tabindex: -1 });
    const host = document.getElementById("page");
    let module;
    try {
      module = await load();
    } catch (error) {
      if (page !== current) return;
      // A browser remembers that a module failed, so only a reload can fetch it again.
      broken = true;
      const again = h("button", { type: "button", class: "btn primary big", onclick: () => location.reload() }, tr("Try again"));
      fill(host, h("div", { class: "splash" }, h("p", { role: "alert" }, tr("This page did not load. The game is safe on the hub.")), again));
      if (error instanceof SyntaxError) throw error;
      return;
    }
    if (page !== current) return;
    broken = false;
    fill(host, root);
    if (page.replaces) root.focus();
    page.view = module.mount(root, shell, argument) || {};
    if (page.view.update) page.view.update(latest.game, latest);
  }

  return {
    /** The page is mounted afresh whenever `playsetVersion` changes, since its figures are then out of date. */
    show(state, playsetVersion) {
      latest = state;
      const choice = choose(state.game);
      const key = `${choice.key} ${shell.paired} ${playsetVersion}`;
      if (key !== current.key) {
        if (current.view && current.view.destroy) current.view.destroy();
        closeSheet();
        current = { key, view: null, replaces: current.key !== null };
        open(current, choice);
      } else if (current.view && current.view.update) {
        current.view.update(state.game, state);
      }
      if (location.hash === "#/expired") explainExpiredLink();
    },
    /** Lets a game's view draw a sensor's hit before the rest of the state. Not after a player's tap, which changes `seen`. */
    showFirst: (game) => current.view && current.view.showFirst && game && game.seen === latest.game.seen && current.view.showFirst(game),
    reloadIfBroken() {
      if (broken) location.reload();
    },
  };
}
