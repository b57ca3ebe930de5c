// The balls that a visitor fires. The referee takes figures that fall close together for one ball's work, so each ball
// waits until the weapon has been loaded again. That way every click is a shot of its own.

const FLIGHT_MS = 320;
const PUT_BACK_AFTER_MS = 2500;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * `play(move)` moves the toy, `throwAt(figure, ms)` draws a ball, and `aim(figure, aimed)` marks a figure whose ball is
 * waiting. `toy()` is the latest of Toy.view().
 */
export function createShooting({ play, throwAt, aim, toy }) {
  const aimedAt = new Set();
  let loaded = Promise.resolve();

  /** Knocks the figure down once the ball before has had its time, after `before()`. */
  function knockInTurn(figure, before) {
    if (aimedAt.has(figure)) return null;
    aimedAt.add(figure);
    aim(figure, true);
    const knocked = loaded.then(async () => {
      // He may have fallen meanwhile, with the figure who shares his target.
      if (!toy().down.includes(figure)) {
        await before();
        await play({ type: "knock", figure });
      }
      aimedAt.delete(figure);
      aim(figure, false);
    });
    loaded = knocked.then(() => pause(toy().between_shots_ms - FLIGHT_MS));
    return knocked;
  }

  return {
    shoot: (figure) =>
      knockInTurn(figure, () => {
        throwAt(figure, FLIGHT_MS);
        return pause(FLIGHT_MS);
      }),
    /** An accident that no sensor sees coming: he falls with no ball, and is soon put back. */
    async knockAndPutBack(figure) {
      const knocked = knockInTurn(figure, () => pause(FLIGHT_MS));
      if (!knocked) return;
      await knocked;
      await pause(PUT_BACK_AFTER_MS);
      await play({ type: "stand", figure });
    },
  };
}
