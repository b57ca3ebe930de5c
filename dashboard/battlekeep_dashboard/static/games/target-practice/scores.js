// Each player's score: in a row above the field, and on the banner at the end.

import { scoreText } from "../../lib/clock.js";
import { h, redrawn } from "../../lib/dom.js";
import { icon } from "../../lib/icons.js";
import { listed, shownName, tr, trPlural } from "../../lib/language.js";
import { winnerBanner } from "../../lib/winner.js";
import { otherGames } from "../other-games.js";
import { star } from "./art.js";

const unitOf = (game) => (game.options.mode === "clock" ? "ms" : "points");

function chips(game) {
  return Object.keys(game.players).map((player, seat) => {
    const go = game.goes[seat];
    const score = !go ? "" : go.score === null ? trPlural("{count} down", "{count} down", go.felled) : scoreText(go.score, unitOf(game));
    return { seat, name: game.players[player], score, best: Boolean(go && go.new_best), up: player === game.player };
  });
}

const chip = ({ seat, name, score, best, up }) =>
  h(
    "li",
    { class: `tp-chip seat-${seat + 1}`, "aria-current": up && "true" },
    h("span", { class: "tp-name" }, shownName(name)),
    best && [star(), h("span", { class: "sr-only" }, tr("A new best:"))],
    h("b", null, score),
  );

export function createScores() {
  const element = h("ol", { class: "tp-scores", "aria-label": tr("Scores") });
  const show = redrawn(element, (all) => all.map(chip));
  return { element, update: (game) => show(chips(game)) };
}

/** What to say under a go's score. */
export function aboutBest(game, go) {
  if (go.new_best) return tr("A new best!");
  if (go.bumped) return tr("The table was bumped, so this is no best.");
  if (go.tapped) return tr("Some were tapped down, so this is no best.");
  return go.earlier_best === null ? "" : tr("Best: {score}", { score: scoreText(go.earlier_best, unitOf(game)) });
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
      { label: tr("Play again"), art: icon("play"), primary: true, onclick: playAgain },
      ...otherGames(shell),
    ];
    const element = winnerBanner({ title: verdict, subtitle, buttons: shell.paired ? buttons : [] });
    element.querySelector(".winner-title").after(h("ol", { class: "tp-scores tp-final", "aria-label": tr("Final scores") }, all.map(chip)));
    return element;
  }

  return (next) => {
    game = next;
    const bests = game.goes.filter((go) => go.new_best).map((go) => game.players[go.player]);
    const alone = game.goes.length === 1 && aboutBest(game, game.goes[0]);
    const subtitle = alone || (bests.length > 0 && tr("A new best for {names}!", { names: listed(bests) }));
    const result = game.phase === "over" && { verdict: game.verdict, subtitle, all: chips(game) };
    if (JSON.stringify(result) === shown) return;
    shown = JSON.stringify(result);
    if (banner) banner.remove();
    banner = result && root.appendChild(draw(result));
  };
}
