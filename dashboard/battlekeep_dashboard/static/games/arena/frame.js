// What every arena view is made of: a line of news, a stage, the controls, the pause and the winner.

import { fill, h } from "../../lib/dom.js";
import { shieldTap } from "../../lib/double-tap.js";
import { winnerBanner } from "../../lib/winner.js";
import { drawing, figure } from "./figure.js";

/**
 * Returns what a view's `mount` must. `scene(game, ui)` gives `{stage, prompt, controls}`, where `controls` is a
 * function that only a paired screen calls. `result(game)` gives `{title, subtitle, looks}` once the game is over.
 *
 * `ui.act(action)` sends an action. `ui.choice` is a half-made action, which `ui.choose(choice)` sets and any
 * change in the game forgets. `ui.isNewMove` is true while drawing a move for the first time, when it should animate.
 */
export function arena(root, shell, { scene, result, welcome }) {
  const news = h("p", { class: "arena-news", role: "status" });
  const stage = h("div", { class: "arena-stage" });
  const controlsBox = h("div", { class: "arena-controls" });
  const play = h("div", { class: "arena-play" }, news, stage, controlsBox);
  const cover = h("div");
  const frame = h("div", { class: "arena" }, play, cover);
  let game = null;
  const ui = {
    choice: {},
    isNewMove: false,
    canAct: false,
    act: shell.act,
    choose(choice) {
      shieldTap();
      ui.choice = choice;
      draw();
    },
  };

  function draw() {
    ui.canAct = shell.paired && game.phase === "playing";
    const { stage: fighters, prompt, controls } = scene(game, ui);
    frame.className = `arena ${game.kind}${ui.isNewMove ? " fresh" : ""}${ui.canAct ? " live" : ""}`;
    fill(news, game.news || welcome);
    fill(stage, fighters);
    fill(controlsBox, prompt && h("h2", { class: "arena-prompt" }, prompt), ui.canAct && controls());
    fill(cover, game.phase === "over" && celebration(), game.phase === "paused" && pause());
    play.setAttribute("aria-hidden", String(game.phase !== "playing"));
    ui.isNewMove = false;
  }

  function celebration() {
    const { title, subtitle, looks } = result(game);
    const buttons = [
      { label: "Rematch", primary: true, onclick: () => shell.newGame({ kind: game.kind, ...game.setup }) },
      { label: "New game", onclick: () => shell.go("new") },
    ];
    const art = h("div", { class: "arena-podium" }, looks.map((look) => figure(look, game.winner ? "cheering" : "out")));
    return winnerBanner({ title, subtitle, art, buttons: shell.paired ? buttons : [] });
  }

  function pause() {
    return h(
      "div",
      { class: "arena-pause" },
      drawing("0 0 48 48", [["M11 7h9v34h-9zM28 7h9v34h-9z", "#f6c344", 2]]),
      h("h2", null, "Time out"),
      shell.paired && h("button", { type: "button", class: "btn big primary", onclick: () => shell.act({ type: "resume" }) }, "Play on"),
    );
  }

  fill(root, frame);
  return {
    update(next) {
      if (JSON.stringify(next) === JSON.stringify(game)) return;
      const newest = (of) => (of.undo ? of.undo.id : 0);
      ui.isNewMove = game !== null && newest(next) > newest(game);
      ui.choice = {};
      game = next;
      draw();
    },
    destroy: () => fill(root),
  };
}
