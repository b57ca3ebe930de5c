// The guide's line during a game of Target practice.

import { nameOf } from "/static/playset/pieces.js";

export function practiceAdvice({ practice: game, toy }) {
  const player = game.players[game.player];
  const standing = Object.keys(game.figures).filter((name) => game.figures[name].standing);
  const unscored = standing.filter((name) => toy.down.includes(name));
  if (game.phase === "over") return [game.verdict, "Tap Play again on the scoreboard."];
  if (game.phase === "paused") return ["The clock is stopped, so nothing is scored.", "Tap Play on! when you are ready."];
  if (game.phase === "setup") {
    return unscored.length > 0 ? [`${player}'s go needs its targets set.`, "Set everything up."] : [`It is ${player}'s go.`, "Tap Start on the scoreboard."];
  }
  const missed = unscored.find((name) => game.set_again.includes(name));
  if (toy.hand) return ["The range sensor sees your hand, so the hub doubts whatever falls now.", "Take it out before the next shot."];
  if (missed) return ["That was not scored.", `Click ${nameOf(missed)}'s place to set him again.`];
  if (!standing.some((name) => toy.sensed.includes(name))) return ["These figures have no sensor.", "Tap them on the scoreboard."];
  if (game.called) return [`The tablet calls ${nameOf(game.called)}.`, "Click him for 3 points, or any other for 1."];
  return [`${player} has ${standing.length} to go.`, "Click them all, as fast as you can."];
}
