// The toy as one SVG, drawn from what Toy.view() in toy.py reports.

import { redrawn, s } from "/static/lib/dom.js";
import { tr } from "/static/lib/language.js";
import { drawBuildings } from "/static/playset/buildings.js";
import { ARMIES, armyOf, BUILT_IN, ENEMY, FIGURES } from "/static/playset/pieces.js";
import { createLamps } from "./lamps.js";
import { CENTRES, CIRCLES, ownPlaces, spaces, VIEW, WEAPONS } from "./layout.js";
import { bang, createPiece, hand, throwBall } from "./moving-parts.js";
import { board, pis } from "./scenery.js";
import { createShooting } from "./shooting.js";

const ROOMY_PX = 500;

/** `play(move)` moves the toy, and `warn(text)` tells the visitor why a click did nothing. */
export function createToy(root, play, warn) {
  const { drawings, feet } = BUILT_IN ? drawBuildings(CENTRES) : { drawings: [], feet: ownPlaces() };
  const homes = { ...CIRCLES, ...feet };
  const pieces = new Map(FIGURES.map((name, n) => [name, createPiece(name, homes[name], n, () => touch(name))]));
  const [card, nodes, air] = [s("g", null), s("g", { class: "pis", "aria-hidden": "true" }), s("g", { "aria-hidden": "true" })];
  const lamps = s("g", { "aria-hidden": "true" });
  const showLamps = createLamps(lamps);
  const showBoard = redrawn(card, board);
  const showNodes = redrawn(nodes, pis);
  const svg = s(
    "svg",
    { class: "toy", role: "group", "aria-label": tr("The playset") },
    nodes,
    card,
    s("g", { "aria-hidden": "true" }, drawings),
    lamps,
    Array.from(pieces.values(), (piece) => piece.element),
    s("g", { "aria-hidden": "true" }, ARMIES.map(hand)),
    air,
  );
  let last = null;
  let game = null;

  function shoot(name, hits, ms) {
    throwBall(air, WEAPONS[ENEMY[armyOf(name)]], pieces.get(name).feet, hits, ms);
  }

  const shooting = createShooting({
    play,
    throwAt: (figure, ms) => shoot(figure, true, ms),
    aim: (figure, aimed) => pieces.get(figure).element.classList.toggle("aimed", aimed),
    scene: () => ({ toy: last, game }),
  });

  /** Whether the balls in the queue will use up the turn's points. */
  function isLastBallQueued(army) {
    const queued = game && game.turn === ENEMY[army] && game.roll.total !== null ? shooting.ballsOnTheWay(game, army) : 0;
    return queued > 0 && queued >= game.points;
  }

  function touch(figure) {
    const { down } = pieces.get(figure);
    if (down || last.hand === armyOf(figure)) play({ type: down ? "stand" : "knock", figure });
    else if (isLastBallQueued(armyOf(figure))) warn(tr("The last Battle Point of this turn is already on its way."));
    else shooting.shoot(figure);
  }

  // On a phone the Pis are left out, so that the figures stay as wide as a finger.
  function fit() {
    const cramped = root.clientWidth < ROOMY_PX;
    const width = cramped ? VIEW.narrow : VIEW.wide;
    svg.setAttribute("viewBox", `${-width / 2} ${VIEW.top} ${width} ${VIEW.height}`);
    svg.classList.toggle("cramped", cramped);
  }

  fit();
  window.addEventListener("resize", fit);
  root.addEventListener("animationend", (event) => event.target === svg && svg.classList.remove("bumped"));

  return {
    knockAndPutBack: shooting.knockAndPutBack,
    ballsOnTheWay: shooting.ballsOnTheWay,
    update(scene) {
      const { toy, state } = scene;
      game = scene.game;
      const path = game ? game.options.board : toy.board;
      const stops = spaces(path.spaces);
      showBoard(path);
      showNodes(state.nodes);
      showLamps(toy.outputs);
      pieces.forEach((piece, name) => {
        const scored = game ? game.figures[name] : {};
        const down = toy.down.includes(name);
        if (last && down && !piece.down) bang(air, piece.feet);
        // A walker is wherever the players have told the tablet that they put him.
        piece.show({ down, absent: !scored, feet: scored && scored.space ? stops[scored.space - 1] : undefined });
      });
      svg.setAttribute("data-reaching", toy.hand || "");
      if (last && toy.bumps > last.bumps) svg.classList.add("bumped");
      // Autoplay may be finishing a game of the playset before this one.
      if (toy.ball && pieces.has(toy.ball.figure) && !(last && last.ball && last.ball.id === toy.ball.id)) shoot(toy.ball.figure, toy.ball.hits, toy.ball.lands_in_ms);
      if (!last) root.appendChild(svg);
      last = toy;
    },
  };
}
