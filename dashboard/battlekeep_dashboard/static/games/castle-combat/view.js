// Castle Combat's screen: the score bar, the field with its message panel, and the turn's controls.
// It holds no rule: the state's `can` says what may be done.

import { h } from "../../lib/dom.js";
import { shieldTap } from "../../lib/double-tap.js";
import { undoOffer } from "../offer-undo.js";
import { createRollCall } from "../roll-call.js";
import { createField } from "./field.js";
import { openFigure } from "./figure-sheet.js";
import { createMessagePanel } from "./message-panel.js";
import { createScoreBar } from "./score-bar.js";
import { createTurnControls } from "./turn-controls.js";
import { rematch, victory } from "./victory.js";

const FLIPPED = "castle-combat-flipped";

export function mount(root, shell) {
  let state = null;
  let game = null;
  let figureSheet = null;
  let banner = null;
  let bannerWinner = null;
  let layoutKey = null;
  let flipped = Boolean(shell.pref(FLIPPED));

  const scoreBar = createScoreBar(shell);
  const messages = createMessagePanel(shell, (figures) => field.pointAt(figures));
  const field = createField(shell, messages.element, press);
  const controls = shell.paired && createTurnControls(shell, flip, () => shell.newGame(rematch(game)));
  const element = h("div", { class: shell.paired ? "cc" : "cc cc-spectator" }, scoreBar.element, field.element, controls && controls.element);
  root.appendChild(element);
  const rollCall = createRollCall(root, shell);
  const showUndoOffer = undoOffer(root, shell);

  /** In free fire there is no time for a sheet, so a figure whom no sensor watches falls at a tap. */
  function press(figure) {
    const unwatched = game.by_tap.includes(figure) || !Object.values(state.nodes).some(({ online }) => online);
    if (game.options.free_fire && unwatched && !game.figures[figure].unsure && game.can.hit.includes(figure)) shell.act({ type: "hit", figures: [figure] });
    else figureSheet = openFigure(shell, game, figure);
  }

  function refit() {
    element.classList.toggle("cc-flipped", flipped);
    // view.css makes the view a grid on a phone that is held sideways.
    const sideways = getComputedStyle(element).display === "grid";
    if (!sideways && messages.element.parentNode === element) field.element.append(messages.element);
    if (sideways && messages.element.parentNode !== element) field.element.after(messages.element);
    field.fit(game.options, flipped, sideways);
    field.update(game, state.nodes);
  }

  function flip() {
    shieldTap();
    flipped = !flipped;
    shell.pref(FLIPPED, flipped);
    refit();
  }

  function showWinner() {
    const won = game.phase === "over";
    // A hit that was still on its way can change a result that is already on show.
    if (banner && (!won || game.winner !== bannerWinner)) {
      hideWinner();
      banner = null;
    }
    if (won && !banner) {
      bannerWinner = game.winner;
      banner = root.appendChild(victory(shell, game, hideWinner));
    }
  }

  function hideWinner() {
    shieldTap();
    banner.remove();
    element.toggleAttribute("inert", false);
  }

  window.addEventListener("resize", refit);

  return {
    showFirst(next) {
      const somebodyFell = field.showFalls(next);
      if (somebodyFell) scoreBar.showCounts(next);
      return somebodyFell;
    },
    update(nextGame, nextState) {
      [game, state] = [nextGame, nextState];
      element.setAttribute("data-phase", game.phase);
      scoreBar.update(game);
      if (controls) controls.update(game);
      // Measuring the field is slow, so do it only when something has changed that can alter its height.
      const before = layoutKey;
      layoutKey = `${game.phase} ${game.can.roll_ends_game} ${game.can.roll && game.can.roll.totals.length} ${state.problems.length}`;
      if (layoutKey === before) field.update(game, state.nodes);
      else refit();
      messages.update(game, state);
      if (figureSheet) figureSheet.update(game);
      showWinner();
      showUndoOffer(game);
      const inRollCall = rollCall.update(game);
      element.toggleAttribute("inert", inRollCall || Boolean(banner && banner.isConnected));
    },
    destroy() {
      window.removeEventListener("resize", refit);
      if (controls) controls.destroy();
      if (figureSheet) figureSheet.close();
      messages.destroy();
      rollCall.destroy();
    },
  };
}
