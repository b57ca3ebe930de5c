// What every arena view is made of: a line of news, a stage, a dock of controls, the pause and the winner.

import { fill, h } from "../../lib/dom.js";
import { shieldTap } from "../../lib/double-tap.js";
import { winnerBanner } from "../../lib/winner.js";
import { drawing, figure } from "./figure.js";

/**
 * Returns what a view's `mount` must. `scene(game, table)` gives `{stage, prompt, controls}`, where `controls` is a
 * function that only a paired screen calls. `result(game)` gives `{title, subtitle, looks}` once the game is over.
 *
 * `table.act(action)` sends an action. `table.choice` is a half-made action, which `table.choose(choice)` sets and any
 * change in the game forgets. `table.fresh` is true while drawing a move for the first time, when it should animate.
 */
export function arena(root, shell, { scene, result, welcome }) {
  const news = h("p", { class: "arena-news", role: "status" });
  const stage = h("div", { class: "arena-stage" });
  const dock = h("div", { class: "arena-dock" });
  const play = h("div", { class: "arena-play" }, news, stage, dock);
  const cover = h("div");
  const frame = h("div", { class: "arena" }, play, cover);
  let game = null;
  const table = {
    choice: {},
    fresh: false,
    live: false,
    act: shell.act,
    choose(choice) {
      shieldTap();
      table.choice = choice;
      draw();
    },
  };

  function draw() {
    table.live = shell.paired && game.phase === "playing";
    const { stage: cast, prompt, controls } = scene(game, table);
    frame.className = `arena ${game.kind}${table.fresh ? " fresh" : ""}${table.live ? " live" : ""}`;
    fill(news, game.news || welcome);
    fill(stage, cast);
    fill(dock, prompt && h("h2", { class: "arena-prompt" }, prompt), table.live && controls());
    fill(cover, game.phase === "over" && celebration(), game.phase === "paused" && pause());
    play.setAttribute("aria-hidden", String(game.phase !== "playing"));
    table.fresh = false;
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
      table.fresh = game !== null && newest(next) > newest(game);
      table.choice = {};
      game = next;
      draw();
    },
    destroy: () => fill(root),
  };
}
