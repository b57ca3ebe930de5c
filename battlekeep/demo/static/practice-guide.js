// The guide's line during a game of Target practice.

import { tr, trPlural } from "/static/lib/language.js";
import { nameOf } from "/static/playset/pieces.js";

export function practiceAdvice({ practice: game, toy }) {
  const name = game.players[game.player];
  const standing = Object.keys(game.figures).filter((figure) => game.figures[figure].standing);
  const unscored = standing.filter((figure) => toy.down.includes(figure));
  if (game.phase === "over") return [game.verdict, tr("Tap Play again on the scoreboard.")];
  if (game.phase === "paused") return [tr("The clock is stopped, so nothing is scored."), tr("Tap Play on! when you are ready.")];
  if (game.phase === "setup") {
    return unscored.length > 0 ? [tr("{name}'s go needs its targets set.", { name }), tr("Set everything up.")] : [tr("It is {name}'s go.", { name }), tr("Tap Start on the scoreboard.")];
  }
  const missed = unscored.find((figure) => game.set_again.includes(figure));
  if (toy.hand) return [tr("The range sensor sees your hand, so the hub doubts whatever falls now."), tr("Take it out before the next shot.")];
  if (missed) return [tr("That was not scored."), tr("Click {figure}'s place to set him again.", { figure: nameOf(missed) })];
  if (!standing.some((figure) => toy.sensed.includes(figure))) return [tr("These figures have no sensor."), tr("Tap them on the scoreboard.")];
  if (game.called) return [tr("The tablet calls {figure}.", { figure: nameOf(game.called) }), tr("Click him for 3 points, or any other for 1.")];
  return [trPlural("{name} has {count} to go.", "{name} has {count} to go.", standing.length, { name }), tr("Click them all, as fast as you can.")];
}
