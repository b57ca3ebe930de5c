// The middle of the view: the scene fitted to its box, with the walkers' controls and every figure's badge.

import { fill, h } from "../../lib/dom.js";
import { figuresOf, unsetInputs } from "../../playset/checklist.js";
import { armyOf, BUILT_IN, ENEMY, faceOf, FIGURES, isWalker } from "../../playset/pieces.js";
import { MESSAGE_PX, planScene, TWO_ROW_MESSAGE_PX } from "../../playset/plan.js";
import { createScene } from "../../playset/scene.js";
import { planTokens } from "../../playset/token-plan.js";
import { withFiringLines } from "./firing-line.js";
import { spotlights } from "./spotlights.js";
import { dragWalkers, stepArrows } from "./walking.js";

const NARROW_WINDOW_PX = 650;
// A box that is smaller than this, or hidden, is planned as if it were this large.
const SMALLEST_BOX_PX = 200;

/** Which badge each figure shows. A later line overrides an earlier one. */
function badges(game, nodes) {
  const byFigure = {};
  const give = (badge, figures) => figures.filter((name) => game.figures[name] && game.figures[name].standing).forEach((name) => (byFigure[name] = badge));
  // With no sensors at all every figure is scored by tap, and saying so for each would be noise.
  if (Object.values(nodes).some(({ online }) => online)) give("tap", game.by_tap);
  if (game.phase === "setup") give("yes", figuresOf(game.checklist.filter(({ level }) => level === "set")));
  give("rest", game.sitting_out);
  give("unset", [...game.set_again, ...figuresOf(unsetInputs(game))]);
  for (const name of Object.keys(game.figures)) if (game.figures[name].unsure && byFigure[name] !== "unset") byFigure[name] = "unsure";
  for (const name of figuresOf(game.questions.filter(({ kind }) => kind !== "roll-call"))) byFigure[name] = "ask";
  return byFigure;
}

export function createField(shell, messagePanel, onPress) {
  const scroller = h("div", { class: "cc-field", onscroll: updateScrollHint });
  const scrollHint = h("div", { class: "cc-more", hidden: true });
  const element = h("div", { class: "cc-stage" }, scroller, scrollHint, messagePanel);
  let scene = null;
  let showArrows = null;
  let showSpotlights = null;
  let pointedAt = [];
  let fittedTo = null;
  let scrolls = false;
  let messageInSky = false;
  let sceneIsNew = false;
  let game = null;

  function updateScrollHint() {
    scrollHint.hidden = !scrolls || scroller.scrollTop + scroller.clientHeight > scene.plan.height * scene.plan.scale - 20;
  }

  /** Where a walker may be dragged to. Null is his circle. */
  function spacesFor(name) {
    const { standing, space } = game.figures[name];
    const free = game.can.place[armyOf(name)] || [];
    return standing ? [...free, ...(space ? [null] : [])] : [];
  }

  /** Builds the scene anew if its box or its side has changed. On a phone held `sideways`, the message is beside the field. */
  function fit({ board, free_fire: freeFire }, flipped, sideways) {
    const [width, height] = [element.clientWidth, element.clientHeight].map((px) => Math.max(px, SMALLEST_BOX_PX));
    const wanted = `${width} ${height} ${flipped}`;
    if (wanted === fittedTo) return;
    fittedTo = wanted;
    const messagePx = sideways ? 0 : window.innerWidth > NARROW_WINDOW_PX ? MESSAGE_PX : TWO_ROW_MESSAGE_PX;
    const hasSteps = !freeFire && FIGURES.some(isWalker);
    const box = { width, height: Math.max(height, messagePx + 100), messagePx, flipped };
    const plan = BUILT_IN ? planScene({ ...box, board, mayScroll: shell.paired }) : planTokens({ ...box, board: hasSteps ? board : null, figures: FIGURES });
    // A scrolling scene does not depend on the box's height, which changes as a phone's address bar slides away.
    if (scene && ["width", "height", "scale", "flipped"].every((key) => plan[key] === scene.plan[key])) return;
    scrolls = Boolean(plan.scrolls);
    messageInSky = !scrolls && !sideways;
    scene = createScene(plan, shell.paired ? onPress : null);
    sceneIsNew = true;
    if (hasSteps) scene = withFiringLines(scene);
    element.classList.toggle("cc-no-steps", !hasSteps);
    scene.element.style.height = `${Math.floor(plan.height * plan.scale)}px`;
    element.setAttribute("data-shape", scrolls ? "scrolling" : plan.shape);
    const clear = messageInSky && plan.besideMessage ? `${plan.besideMessage * plan.scale}px` : "";
    Object.assign(messagePanel.style, { left: flipped ? clear : "", right: flipped ? "" : clear });
    messagePanel.classList.toggle("cc-beside-photo", Boolean(clear && plan.photo));
    fill(scroller, scene.element);
    showSpotlights = spotlights(scene);
    if (!shell.paired || !hasSteps) return;
    showArrows = stepArrows(scene, (figure, direction) => shell.act({ type: "step", figure, direction }));
    dragWalkers(scene, { spacesFor, onDrop: (figure, space) => shell.act({ type: "place", figure, space }), scrolls: () => scrolls });
  }

  /** Where the whole field cannot be seen, brings a figure into sight. */
  function scrollToFigure(name) {
    const y = scene.figures.get(name).feet.y * scene.plan.scale;
    const hidden = y - 60 < scroller.scrollTop || y + 10 > scroller.scrollTop + scroller.clientHeight;
    if (hidden) scroller.scrollTop = y - scroller.clientHeight / 2;
  }

  function drawSpotlights() {
    // The dotted lines start at the message panel, so there are none when it is outside the scene.
    const box = pointedAt.length > 0 && messageInSky && messagePanel.getBoundingClientRect();
    showSpotlights(pointedAt, box ? scene.locate({ clientX: box.left + 100, clientY: box.bottom }) : null);
  }

  return {
    element,
    fit,
    showFalls: (next) => scene.showFalls(next),
    pointAt(figures) {
      if (String(figures) === String(pointedAt)) return;
      pointedAt = figures;
      drawSpotlights();
      if (scrolls && figures.length > 0) scrollToFigure(figures[0]);
    },
    update(next, nodes) {
      const before = game;
      game = next;
      const [fallen] = scene.update(game, badges(game, nodes));
      if (showArrows) showArrows(game);
      drawSpotlights();
      if (scrolls || !scrollHint.hidden) updateScrollHint();
      // A field that scrolls shows whoever has just fallen, or else the question's figure, or else the army under fire.
      const underFire = game.turn && (sceneIsNew || before.turn !== game.turn) && faceOf(ENEMY[game.turn]);
      const wanted = fallen || ((sceneIsNew || underFire) && pointedAt[0]) || underFire;
      if (scrolls && wanted) scrollToFigure(wanted);
      sceneIsNew = false;
    },
  };
}
