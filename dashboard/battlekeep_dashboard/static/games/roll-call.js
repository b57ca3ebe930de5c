// The roll call that ends a game on the playset. It shows one army as the referee believes it to be. A tap on a figure
// stands him up or lays him down, on this screen only, and the tick sends the hub the list of those who stand.

import { closeSheet } from "../app/overlays.js";
import { fill, h, redrawn, s } from "../lib/dom.js";
import { blockTaps, shieldTap } from "../lib/double-tap.js";
import { tr, trPlural } from "../lib/language.js";
import { at, fallenSoldier, icon, picture, soldier, sprite } from "../playset/art.js";
import { button } from "../playset/buttons.js";
import { plug, pluggedIn, pulledCables } from "../playset/cables.js";
import { CHEST } from "../playset/figures.js";
import { armyPicture, HEIGHT, WIDTH } from "../playset/picker.js";
import { armyOf, nameOf } from "../playset/pieces.js";

// The roll call opens by itself, perhaps under a finger that was on its way to the dice. It takes no tap for this long.
const OPENING_MS = 1200;
const MOST_PICTURED = 3;

export const isRollCall = (question) => question.kind === "roll-call";

/** What the tick would say, as a picture: those who stand, with a heart, or else one who lies. */
function answerPicture(standing, anybody) {
  const shown = standing.slice(0, MOST_PICTURED);
  if (shown.length === 0) return picture("-70 -66 140 76", at({ x: 0, y: 0, size: 1.7 }, fallenSoldier(anybody)));
  const inARow = shown.map((figure, n) => at({ x: (n - (shown.length - 1) / 2) * 36 + 14, y: 4 }, soldier(figure)));
  return picture("-70 -66 140 76", inARow, at({ x: -10 - shown.length * 14, y: -44, size: 0.8 }, sprite("heart")));
}

function answerWords(count) {
  if (count === 0) return tr("Nobody is standing.");
  return trPlural("One is still standing!", "{count} are still standing!", count);
}

/** The screen for one roll call. Returns `{element, fit(), update(game, question)}`. */
function rollCallScreen(shell, { id, army, spoken }) {
  // Whether each figure stands, for those whom a player has tapped. This outlasts any change in the referee's belief.
  const tapped = new Map();
  let game = null;
  let marked = null;
  // Those who seemed to fall when a cable was pulled. They are shown standing, so that a hasty tick cannot make that a win.
  let unplugged = [];
  let advice = null;

  const figures = () => Object.keys(game.figures).filter((figure) => armyOf(figure) === army && !game.sitting_out.includes(figure));
  const stands = (figure) => (tapped.has(figure) ? tapped.get(figure) : game.figures[figure].standing || unplugged.includes(figure));

  const troops = armyPicture(army, shell.paired ? turnOver : null);
  troops.figures.forEach(({ element: figure }) => figure.prepend(s("circle", { class: "roll-call-light", cy: -CHEST, r: 32 })));
  const frame = h("div", { class: "roll-call-frame" }, troops.element);
  const stage = h("div", { class: "roll-call-stage" }, frame);
  const hint = h("div", { class: "roll-call-hint" });
  const answer = h("div", { class: "roll-call-answer", role: "status" });
  const onclick = () => shell.act({ type: "answer", question: id, answer: "count", standing: figures().filter(stands) });
  const tick = shell.paired && button({ key: "roll-call-done", art: icon("yes"), text: tr("That's right!"), kind: "green roll-call-tick", onclick });
  const element = h(
    "section",
    { class: `roll-call cc-${army}`, "aria-label": tr("Roll call"), tabindex: -1 },
    h("div", { class: "roll-call-head" }, h("h2", null, spoken), hint),
    stage,
    h("div", { class: "roll-call-foot" }, answer, tick),
  );

  const showHint = redrawn(hint, ({ cables, words }) =>
    cables.length > 0 ? [plug(cables[0]), h("strong", null, words)] : shell.paired && [icon("tap"), h("span", null, words)],
  );
  const showAnswer = redrawn(answer, (standing) => [answerPicture(standing, figures()[0]), h("strong", null, answerWords(standing.length))]);

  function turnOver(figure) {
    shieldTap();
    tapped.set(figure, !stands(figure));
    shell.play(stands(figure) ? "chime" : "step");
    const named = { figure: nameOf(figure, game.names) };
    shell.say(stands(figure) ? tr("{figure} is still standing!", named) : tr("{figure} is down.", named));
    draw();
  }

  function whatToDo(cables) {
    if (cables.length > 0) return pluggedIn(cables);
    if (unplugged.length > 0) return tr("Set the table up again, and the game goes on.");
    // A tap lays down a figure who is shown standing, so "tap whoever stands" would be the wrong advice for him.
    if (marked.some((figure) => game.figures[figure].standing)) return tr("Tap anybody who is standing here, but was hit. Then tap the green tick.");
    return tr("Tap anybody who is still in the game. Then tap the green tick.");
  }

  function draw() {
    const shown = {};
    const badges = {};
    for (const figure of figures()) {
      shown[figure] = { standing: stands(figure) };
      if (marked.includes(figure) && !tapped.has(figure)) badges[figure] = "ask";
    }
    troops.update({ figures: shown, names: game.names }, badges);
    troops.figures.forEach(({ element: drawing }, figure) => {
      const isLit = Boolean(shown[figure]) && (marked.includes(figure) || tapped.has(figure));
      drawing.classList.toggle("roll-call-lit", isLit);
    });
    const cables = pulledCables(game, figures());
    const nextAdvice = whatToDo(cables);
    if (shell.paired && nextAdvice !== advice) shell.prompt(nextAdvice);
    advice = nextAdvice;
    hint.classList.toggle("roll-call-cable", cables.length > 0);
    showHint({ cables, words: advice });
    showAnswer(figures().filter(stands));
  }

  return {
    id,
    element,
    fit: () => (frame.style.width = `${Math.floor(Math.min(stage.clientWidth, (stage.clientHeight * WIDTH) / HEIGHT))}px`),
    update(next, question) {
      if (marked === null) blockTaps(element, OPENING_MS);
      else if (String(marked) !== String(question.figures) || String(unplugged) !== String(question.unplugged)) blockTaps(element);
      [game, marked, unplugged] = [next, question.figures, question.unplugged];
      draw();
    },
  };
}

/** Covers `root` while a game has a roll call. If both armies have one, they come one after the other. */
export function createRollCall(root, shell) {
  const host = root.appendChild(h("div"));
  let screen = null;
  const fit = () => screen && screen.fit();
  window.addEventListener("resize", fit);

  return {
    /** Returns whether a roll call is on the screen. */
    update(game) {
      // In a pause the players may be rebuilding the table, and need the checklist.
      const open = game.phase === "paused" ? [] : game.questions.filter(isRollCall);
      const question = open.find(({ id }) => screen && id === screen.id) || open[0];
      if (screen && (!question || question.id !== screen.id)) {
        screen = null;
        fill(host);
        shell.prompt(null);
      }
      if (!question) return false;
      if (!screen) {
        closeSheet();
        screen = rollCallScreen(shell, question);
        fill(host, screen.element);
        screen.element.focus();
      }
      screen.update(game, question);
      fit();
      return true;
    },
    destroy() {
      window.removeEventListener("resize", fit);
      if (screen) shell.prompt(null);
    },
  };
}
