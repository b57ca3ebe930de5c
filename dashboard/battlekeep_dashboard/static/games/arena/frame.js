// What every arena view is made of: a line of news, a stage, the controls, the pause and the winner.

import { fill, h } from "../../lib/dom.js";
import { shieldTap } from "../../lib/double-tap.js";
import { tr } from "../../lib/language.js";
import { winnerBanner } from "../../lib/winner.js";
import { otherGames } from "../other-games.js";
import { drawing, figure } from "./figure.js";

const STILL_WAITING = tr("Wait a moment, then tap again. The last tap is on its way.");
const TOO_QUICK = tr("Too quick! That counted once. Tap again if you meant two.");
const LOOK_FIRST = tr("Too quick! Stop, and look whose turn it is.");
// After a number was too quick, the next is taken only once the tapping has stopped for this long.
const BREATHER_MS = 700;

/** Text that changes whenever the stage or the controls would look different. */
const appearance = (game) => JSON.stringify({ ...game, news: null, undo: null, calls: null, seen: null, last_tap: null, setup: null });

/**
 * Returns what a view's `mount` must. A view gives:
 *
 * - `scene(game, ui)`: `{stage, prompt, controls, undo}`. `controls` is a function that only a paired screen calls.
 *   `undo` is `{text, choice}`: what Undo takes back on this screen, and the choice that it leaves. With null, Undo goes
 *   to the hub. Left out, Undo forgets the whole choice if there is one.
 * - `result(game)`: `{title, subtitle, looks}`, once the game is over.
 * - `choiceScope(game)`, optional: text that stays the same for as long as a choice makes sense. Without it, any
 *   change in the game forgets the choice.
 * - `dueAction(game, choice)`, optional: `{action, choice}` if an action that the choice held back should now be sent.
 *
 * `ui.choice` is a half-made action, known only to this screen, and `ui.choose(choice)` sets it.
 *
 * `ui.act(action, {expect, choice})` sends an action. `expect(game)` edits a copy of the game into what the hub will
 * answer. That is drawn at once, with `choice`, so the next tap goes to the next player however slow the hub is. It may
 * also be given a game that has the action already, so it must set values and not add to them. Leave it out if only the
 * hub knows the outcome, as at the end of a round: taps are then refused, in words, until the hub has answered.
 *
 * `ui.isNewMove` is true while drawing a move for the first time, when it should animate.
 */
export function arena(root, shell, { scene, result, welcome, choiceScope = appearance, dueAction = () => null }) {
  const news = h("p", { class: "arena-news", role: "status" });
  const stage = h("div", { class: "arena-stage" });
  const controlsBox = h("div", { class: "arena-controls" });
  const play = h("div", { class: "arena-play" }, news, stage, controlsBox);
  const cover = h("div");
  const frame = h("div", { class: "arena" }, play, cover);
  // While this is on the page, the numbers are pale and take no tap.
  const breather = h("div", { class: "arena-breather", hidden: true });
  let breatherTimer;
  // The hub's last word, this screen's taps that it has yet to answer, and the game as those taps will leave it.
  let confirmed = null;
  let unanswered = [];
  let game = null;
  let ownUndo = null;
  let destroyed = false;
  const isLocked = () => unanswered.some((tap) => !tap.expect);
  const ui = {
    choice: {},
    isNewMove: false,
    canAct: false,
    act(action, { expect, choice = expect ? {} : ui.choice } = {}) {
      const before = { choice: ui.choice, scope: choiceScope(game) };
      awaitAnswer(shell.act(action, { drawnAtOnce: Boolean(expect) }), expect, choice).then((counted) => {
        // After a tap that did not count, the screen goes back to where it was.
        if (!counted && ui.choice === choice && choiceScope(game) === before.scope) refresh(before.choice);
      });
    },
    choose(choice) {
      shieldTap();
      refresh(choice);
    },
  };

  async function awaitAnswer(sent, expect, choice) {
    const tap = { expect };
    unanswered.push(tap);
    refresh(choice);
    const counted = await sent;
    unanswered = unanswered.filter((other) => other !== tap);
    refresh();
    return counted;
  }

  function refuseEarlyTap(event) {
    if (breather.isConnected && event.target.closest(".dice-key")) {
      event.stopPropagation();
      refuseAsTooQuick(LOOK_FIRST);
    } else if (isLocked() && event.target.closest("button")) {
      event.stopPropagation();
      shell.refuseTap(STILL_WAITING, "hourglass");
    }
  }

  /** The rest of a quick run of numbers is refused too, or each would slide onto the player before. */
  function refuseAsTooQuick(text) {
    shell.refuseTap(text);
    frame.prepend(breather);
    clearTimeout(breatherTimer);
    breatherTimer = setTimeout(() => breather.remove(), BREATHER_MS);
  }

  /** The second half of a double tap is ignored. On a number it may have been the next player's, so that is said. */
  function explainDoubleTap({ target, clientX, clientY }) {
    if (!target.matches(".tap-shield")) return;
    const under = document.elementsFromPoint(clientX, clientY);
    if (under.some((element) => element.matches('.dice-key:not([aria-pressed="true"])'))) refuseAsTooQuick(TOO_QUICK);
  }

  /** Draws only if something would look different, so that no button is replaced under a finger. */
  function refresh(choice = ui.choice) {
    if (destroyed) return;
    const before = { game, choice: ui.choice };
    game = JSON.parse(JSON.stringify(confirmed));
    if (game.phase === "playing") unanswered.forEach((tap) => tap.expect && tap.expect(game));
    const isOutdated = before.game && choice === before.choice && choiceScope(game) !== choiceScope(before.game);
    ui.choice = isOutdated ? {} : choice;
    if (!before.game || ui.choice !== before.choice || appearance(game) !== appearance(before.game)) draw();
    ui.isNewMove = false;
    frame.classList.toggle("waiting", unanswered.length > 0);
    frame.classList.toggle("locked", isLocked());
    // While locked, the choice has been sent, and only the hub can take it back.
    shell.offerUndo(isLocked() ? null : ownUndo);
    const due = ui.canAct && !unanswered.length && dueAction(game, ui.choice);
    if (due) awaitAnswer(shell.act(due.action, { tappedEarlier: true }), null, due.choice);
  }

  function draw() {
    ui.canAct = shell.paired && game.phase === "playing";
    const forgetChoice = Object.keys(ui.choice).length > 0 && { text: tr("that choice"), choice: {} };
    const { stage: fighters, prompt, controls, undo = forgetChoice } = scene(game, ui);
    frame.className = `arena ${game.kind}${ui.isNewMove ? " fresh" : ""}${ui.canAct ? " live" : ""}`;
    fill(stage, fighters);
    fill(controlsBox, prompt && h("h2", { class: "arena-prompt" }, prompt), ui.canAct && controls());
    fill(cover, game.phase === "over" && celebration(), game.phase === "paused" && pause());
    play.setAttribute("aria-hidden", String(game.phase !== "playing"));
    ownUndo = ui.canAct && undo ? { text: undo.text, run: () => ui.choose(undo.choice) } : null;
  }

  function celebration() {
    const { title, subtitle, looks } = result(game);
    const buttons = [
      { label: tr("Rematch"), primary: true, onclick: () => shell.newGame({ kind: game.kind, ...game.setup }) },
      ...otherGames(shell),
    ];
    const art = h("div", { class: "arena-podium" }, looks.map((look) => figure(look, game.winner ? "cheering" : "out")));
    return winnerBanner({ title, subtitle, art, buttons: shell.paired ? buttons : [] });
  }

  function pause() {
    return h(
      "div",
      { class: "arena-pause" },
      drawing("0 0 48 48", [["M11 7h9v34h-9zM28 7h9v34h-9z", "#f6c344", 2]]),
      h("h2", null, tr("Time out")),
      shell.paired && h("button", { type: "button", class: "btn big primary", onclick: () => shell.act({ type: "resume" }) }, tr("Play on")),
    );
  }

  play.addEventListener("click", refuseEarlyTap, true);
  document.addEventListener("click", explainDoubleTap);
  fill(root, frame);
  return {
    update(next) {
      if (JSON.stringify(next) === JSON.stringify(confirmed)) return;
      const newest = (of) => (of.undo ? of.undo.id : 0);
      ui.isNewMove = confirmed !== null && newest(next) > newest(confirmed);
      confirmed = next;
      fill(news, next.news || welcome);
      refresh();
    },
    destroy() {
      destroyed = true;
      document.removeEventListener("click", explainDoubleTap);
      shell.offerUndo(null);
      fill(root);
    },
  };
}
