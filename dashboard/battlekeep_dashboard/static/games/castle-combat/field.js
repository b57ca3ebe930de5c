// The middle of the view: the scene fitted to its box, with the walkers' controls and every figure's badge.

import { fill, h } from "../../lib/dom.js";
import { armyOf, ENEMY, GENERALS } from "../../playset/pieces.js";
import { planScene } from "../../playset/plan.js";
import { createScene } from "../../playset/scene.js";
import { figuresOf, unsetInputs } from "../../playset/checklist.js";
import { withFiringLines } from "./firing-line.js";
import { spotlights } from "./spotlights.js";
import { dragWalkers, stepArrows } from "./walking.js";

const CASTLE_WIDTH = 384;

/** Which badge each figure shows. A later line overrides an earlier one. */
function badges(game, nodes) {
  const byFigure = {};
  const give = (badge, figures) => figures.filter((name) => game.figures[name] && game.figures[name].standing).forEach((name) => (byFigure[name] = badge));
  // With no sensors at all every figure is scored by tap, and saying so 26 times would be noise.
  if (Object.values(nodes).some(({ online }) => online)) give("tap", game.by_tap);
  if (game.phase === "setup") give("yes", figuresOf(game.checklist.filter(({ level }) => level === "set")));
  give("rest", game.sitting_out);
  give("unset", [...game.set_again, ...figuresOf(unsetInputs(game))]);
  for (const name of Object.keys(game.figures)) if (game.figures[name].unsure && byFigure[name] !== "unset") byFigure[name] = "unsure";
  for (const name of figuresOf(game.questions)) byFigure[name] = "ask";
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

  function spacesFor(name) {
    const { standing, space } = game.figures[name];
    const free = game.can.place[armyOf(name)] || [];
    return standing ? [...free, ...(space ? [null] : [])] : [];
  }

  /** Builds the scene anew if its box or its side has changed. On a phone held `sideways`, the message is beside the field. */
  function fit({ board, free_fire: freeFire }, flipped, sideways) {
    const [width, height] = [element.clientWidth, element.clientHeight];
    const wanted = `${width} ${height} ${flipped}`;
    if (scene && (wanted === fittedTo || width === 0)) return;
    fittedTo = wanted;
    const plan = planScene({ width: width || 1024, height: height || 524, board, flipped, touch: shell.paired, sideways });
    // A phone's scene does not depend on the height, which changes as its address bar slides away.
    if (scene && ["width", "height", "flipped"].every((key) => plan[key] === scene.plan[key])) return;
    scrolls = plan.height * plan.scale > height + 1;
    messageInSky = !scrolls && !sideways;
    scene = createScene(plan, shell.paired ? onPress : null);
    sceneIsNew = true;
    if (!freeFire) scene = withFiringLines(scene);
    element.classList.toggle("cc-no-steps", freeFire);
    scene.element.style.height = `${Math.floor(plan.height * plan.scale)}px`;
    element.setAttribute("data-shape", scrolls ? "scrolling" : plan.shape);
    const clear = messageInSky && plan.shape === "wide" ? `${CASTLE_WIDTH * plan.scale}px` : "";
    Object.assign(messagePanel.style, { left: flipped ? clear : "", right: flipped ? "" : clear });
    fill(scroller, scene.element);
    showSpotlights = spotlights(scene);
    if (!shell.paired || freeFire) return;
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
    // A line can start from the message only if that is in the scene.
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
      const underFire = game.turn && (sceneIsNew || before.turn !== game.turn) && GENERALS[ENEMY[game.turn]];
      const wanted = fallen || ((sceneIsNew || underFire) && pointedAt[0]) || underFire;
      if (scrolls && wanted) scrollToFigure(wanted);
      sceneIsNew = false;
    },
  };
}
