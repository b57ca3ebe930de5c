// The game picker, and the chosen game's own form.

import { fill, h } from "../lib/dom.js";
import { shieldTap } from "../lib/double-tap.js";
import { icon } from "../lib/icons.js";
import { loadGame } from "../app/load.js";
import { kindPicker, loading } from "./parts.js";

export function mount(root, shell, wanted) {
  const warning = h("p", { class: "new-warning", hidden: true }, icon("warning"), "The game you are playing is not finished. It will go to the history.");
  const error = h("p", { class: "new-error", role: "alert" });
  const host = h("div", { class: "new-form" });
  const button = h("button", { type: "submit", class: "btn big primary", disabled: true }, icon("swords"), h("span", null, "Start"));
  let chosen = null;
  let starting = false;

  async function start(event) {
    event.preventDefault();
    if (starting) return;
    starting = true;
    shieldTap();
    fill(error);
    try {
      const { kind, form } = chosen;
      await shell.newGame({ kind, ...(await form.read()) });
    } catch (refusal) {
      fill(error, refusal.message);
    }
    starting = false;
  }

  async function choose({ kind, last, remembered }, table) {
    const choice = (chosen = { kind });
    button.disabled = true;
    fill(error);
    await loading(host, loadGame(kind, "new-game"), (module) => {
      if (choice !== chosen) return;
      const box = h("div");
      fill(host, box);
      choice.form = module.form(box, shell, { last, remembered, table });
      button.disabled = false;
    });
  }

  loading(root, shell.get("/api/kinds"), ({ kinds, table }) => {
    const picker = kindPicker(kinds, wanted, (entry) => choose(entry, table));
    fill(
      root,
      h(
        "form",
        { class: "new", novalidate: true, onsubmit: start },
        h("div", { class: "new-scroll" }, h("div", { class: "page-column" }, h("h2", { class: "sr-only" }, "New game"), picker, host)),
        h("div", { class: "new-foot" }, h("div", { class: "new-notes" }, error, warning), button),
      ),
    );
  });

  return {
    update(game) {
      warning.hidden = !game || game.phase === "over";
    },
  };
}
