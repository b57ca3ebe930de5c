import { fill, h } from "../lib/dom.js";
import { tr } from "../lib/language.js";
import { loadGame } from "../app/load.js";
import { kindPicker, loading } from "./parts.js";

export function mount(root, shell, wanted) {
  const host = h("div", { class: "rules-host", tabindex: 0, role: "region", "aria-label": tr("The rules") });
  let playing = null;
  let chosen = null;

  function choose({ kind }) {
    chosen = kind;
    loading(host, loadGame(kind, "rules"), (module) => {
      if (chosen !== kind) return;
      const box = h("div", { class: "rules-box" });
      fill(host, box);
      module.draw(box, playing && playing.kind === kind ? playing : null);
    });
  }

  loading(root, shell.get("/api/kinds"), ({ kinds }) =>
    fill(root, h("div", { class: "rules-page" }, kindPicker(kinds, wanted || (playing && playing.kind), choose), host)),
  );

  return {
    update(game) {
      playing = game;
    },
  };
}
