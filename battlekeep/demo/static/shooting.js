// The balls that a visitor fires. The referee counts figures that fall close together as one shot. So quick clicks wait
// in a queue, and each is a shot of its own.

import { armyOf } from "/static/playset/pieces.js";

const FLIGHT_MS = 320;
const PUT_BACK_AFTER_MS = 2500;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Whether a ball that was aimed at the figure during the game `then` has missed its turn by the game `now`. */
function isTooLate(figure, then, now) {
  if (!then || !now) return Boolean(then) !== Boolean(now);
  // It is now his own army's turn, so his fall would hand the turn straight back.
  const turnHasPassed = now.turn_number !== then.turn_number && now.turn === armyOf(figure);
  return now.id !== then.id || now.phase !== then.phase || turnHasPassed;
}

/**
 * `play(move)` moves the toy, `throwAt(figure, ms)` draws a ball, and `aim(figure, aimed)` marks a figure whose ball is
 * waiting. `scene()` gives the latest `{toy, game}`.
 */
export function createShooting({ play, throwAt, aim, scene }) {
  const aimedAt = new Set();
  // Those who were aimed at, until the hub has had time to score them.
  const unscored = new Set();
  let loaded = Promise.resolve();

  /** Waits for the balls ahead in the queue, and then for `before()`. Then knocks the figure down. */
  function knockInTurn(figure, before) {
    if (aimedAt.has(figure)) return null;
    const { game } = scene();
    // He may have fallen meanwhile, with the figure who shares his target.
    const isWanted = () => !scene().toy.down.includes(figure) && !isTooLate(figure, game, scene().game);
    aimedAt.add(figure);
    unscored.add(figure);
    aim(figure, true);
    const knocked = loaded.then(async () => {
      if (isWanted()) await before();
      const fires = isWanted();
      if (fires) await play({ type: "knock", figure });
      aimedAt.delete(figure);
      aim(figure, false);
      return fires;
    });
    loaded = knocked.then((fired) => fired && pause(scene().toy.between_shots_ms - FLIGHT_MS)).then(() => aimedAt.has(figure) || unscored.delete(figure));
    return knocked;
  }

  return {
    /** How many balls are on their way to this army, and so not yet counted in the game's points. */
    ballsOnTheWay: (game, army) => Array.from(unscored).filter((figure) => armyOf(figure) === army && game.figures[figure] && game.figures[figure].standing).length,
    shoot: (figure) =>
      knockInTurn(figure, () => {
        throwAt(figure, FLIGHT_MS);
        return pause(FLIGHT_MS);
      }),
    /** An accident that looks like a hit: he falls with no ball, and is soon put back. */
    async knockAndPutBack(figure) {
      if (!(await knockInTurn(figure, () => pause(FLIGHT_MS)))) return;
      await pause(PUT_BACK_AFTER_MS);
      await play({ type: "stand", figure });
    },
  };
}
