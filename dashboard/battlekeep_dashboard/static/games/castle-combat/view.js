// Castle Combat's screen. It holds no rule: the state's `can` says what may be done.

import { h } from "../../lib/dom.js";
import { shieldTap } from "../../lib/double-tap.js";
import { createDock } from "./turn-controls.js";
import { createField } from "./field.js";
import { openFigure } from "./figure-sheet.js";
import { createHerald } from "./message-panel.js";
import { createHud } from "./score-bar.js";
import { rematch, victory } from "./victory.js";

const FLIPPED = "castle-combat-flipped";

export function mount(root, shell) {
  let state = null;
  let game = null;
  let figureSheet = null;
  let banner = null;
  let heights = null;
  let flipped = Boolean(shell.pref(FLIPPED));

  const hud = createHud();
  const herald = createHerald(shell);
  const field = createField(shell, herald.element, (figure) => (figureSheet = openFigure(shell, game, figure)));
  const dock = shell.paired && createDock(shell, flip, () => shell.newGame(rematch(game)));
  const element = h("div", { class: shell.paired ? "cc" : "cc cc-spectator" }, hud.element, field.element, dock && dock.element);
  root.appendChild(element);

  function refit() {
    element.classList.toggle("cc-flipped", flipped);
    field.fit(game.options.board, flipped);
    field.update(game, state.nodes);
  }

  function flip() {
    shieldTap();
    flipped = !flipped;
    shell.pref(FLIPPED, flipped);
    refit();
  }

  function celebrate() {
    const won = game.phase === "over" && game.settled;
    if (won && !banner) {
      banner = root.appendChild(victory(shell, game, uncover));
      element.setAttribute("inert", "");
    } else if (!won && banner) {
      uncover();
      banner = null;
    }
  }

  function uncover() {
    shieldTap();
    banner.remove();
    element.removeAttribute("inert");
  }

  window.addEventListener("resize", refit);

  return {
    update(nextGame, nextState) {
      [game, state] = [nextGame, nextState];
      element.setAttribute("data-phase", game.phase);
      hud.update(game);
      herald.update(game, state);
      if (dock) dock.update(game);
      // Measuring is slow, so it waits for something that can change the field's height.
      const before = heights;
      heights = `${game.phase} ${game.settled} ${game.can.roll && game.can.roll.totals.length} ${state.problems.length}`;
      if (heights === before) field.update(game, state.nodes);
      else refit();
      if (figureSheet) figureSheet.update(game);
      celebrate();
    },
    destroy() {
      window.removeEventListener("resize", refit);
      if (dock) dock.destroy();
      if (figureSheet) figureSheet.close();
      herald.destroy();
    },
  };
}
