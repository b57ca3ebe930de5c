// Each player's score: in a row above the field, and on the banner at the end.

import { scoreText } from "../../lib/clock.js";
import { h, redrawn } from "../../lib/dom.js";
import { icon } from "../../lib/icons.js";
import { winnerBanner } from "../../lib/winner.js";
import { otherGames } from "../other-games.js";
import { star } from "./art.js";

const unitOf = (game) => (game.options.mode === "clock" ? "ms" : "points");

function chips(game) {
  return Object.keys(game.players).map((player, seat) => {
    const go = game.goes[seat];
    const score = !go ? "" : go.score === null ? `${go.felled} down` : scoreText(go.score, unitOf(game));
    return { seat, name: game.players[player], score, best: Boolean(go && go.new_best), up: player === game.player };
  });
}

const chip = ({ seat, name, score, best, up }) =>
  h(
    "li",
    { class: `tp-chip seat-${seat + 1}`, "aria-current": up && "true" },
    h("span", { class: "tp-name" }, name),
    best && [star(), h("span", { class: "sr-only" }, "A new best:")],
    h("b", null, score),
  );

export function createScores() {
  const element = h("ol", { class: "tp-scores", "aria-label": "Scores" });
  const show = redrawn(element, (all) => all.map(chip));
  return { element, update: (game) => show(chips(game)) };
}

/** What to say under a go's score. */
export function aboutBest(game, go) {
  if (go.new_best) return "A new best!";
  if (go.bumped) return "The table was bumped, so this is no best.";
  if (go.tapped) return "Some were tapped down, so this is no best.";
  return go.earlier_best === null ? "" : `Best: ${scoreText(go.earlier_best, unitOf(game))}`;
}

/** Returns `show(game)`, which covers the root with the result while the game is over. */
export function resultBanner(root, shell) {
  let banner = null;
  let shown = "false";
  let game = null;

  function playAgain() {
    const [first, ...others] = Object.values(game.players);
    shell.newGame({ kind: game.kind, players: [...others, first], options: game.options });
  }

  function draw({ verdict, subtitle, all }) {
    const buttons = [
      { label: "Play again", art: icon("play"), primary: true, onclick: playAgain },
      ...otherGames(shell),
    ];
    const element = winnerBanner({ title: verdict, subtitle, buttons: shell.paired ? buttons : [] });
    element.querySelector(".winner-title").after(h("ol", { class: "tp-scores tp-final", "aria-label": "Final scores" }, all.map(chip)));
    return element;
  }

  return (next) => {
    game = next;
    const bests = game.goes.filter((go) => go.new_best).map((go) => game.players[go.player]);
    const alone = game.goes.length === 1 && aboutBest(game, game.goes[0]);
    const subtitle = alone || (bests.length > 0 && `A new best for ${bests.join(" and ")}!`);
    const result = game.phase === "over" && { verdict: game.verdict, subtitle, all: chips(game) };
    if (JSON.stringify(result) === shown) return;
    shown = JSON.stringify(result);
    if (banner) banner.remove();
    banner = result && root.appendChild(draw(result));
  };
}
