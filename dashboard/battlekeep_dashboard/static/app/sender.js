// Sends the players' taps in order. Each takes effect once, on the game as the player saw it, or not at all.
//
// A game's `seen` changes with every player's action. A tap carries the `seen` that was on the screen, and the hub
// refuses the tap if that is out of date. Two quick taps on one tablet must both count, so the second is sent with
// the `seen` that the first led to.

import { noAnswer } from "./http.js";

export const ACTIONS = "/api/actions";
export const GAMES = "/api/games";

const TRIES = 3;
const RETRY_MS = 400;
// A tap is not sent once it is this old, as after the tablet has slept: the players have moved on.
const TOO_OLD_MS = 10000;
const TAPS_REMEMBERED = 50;

// crypto.randomUUID needs https.
const newId = () => Array.from(crypto.getRandomValues(new Uint32Array(4)), (n) => n.toString(36)).join("-");

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** This tablet's date and time, as "2027-01-02T19:30:00+01:00". A Pi with no internet does not know them. */
function localNow() {
  const eastMinutes = -new Date().getTimezoneOffset();
  const digits = (ms, from, to) => new Date(ms).toISOString().slice(from, to);
  return digits(Date.now() + eastMinutes * 60000, 0, 19) + (eastMinutes < 0 ? "-" : "+") + digits(Math.abs(eastMinutes) * 60000, 11, 16);
}

/** Whether a tap is the player trying an earlier one again. */
function triesAgain(tap, earlier) {
  if (!earlier || earlier.key !== tap.key) return false;
  // For New game, `seen` may differ only because the earlier tap worked, and began the game that is now on the screen.
  return earlier.seen === tap.seen || (tap.path === GAMES && !tap.gameWasOver);
}

/** `onLateArrival(path)` is called if a tap that was given up for lost turns out to have reached the hub. */
export function sender(post, onLateArrival) {
  let queue = Promise.resolve();
  // The latest taps, oldest first.
  let taps = [];
  // The last tap that got no answer, so the hub may or may not have taken it. The next answer clears this.
  let unanswered = null;

  /** The `seen` that this tablet's own later taps led to. It never skips a tap that was made on another tablet. */
  const pastOwnTaps = (seen) => taps.reduce((now, tap) => (tap.ledTo && tap.sentSeen === now ? tap.ledTo : now), seen);

  /** Notes a state's game. Returns true if its latest action was a tap on this tablet. */
  function recognise(game) {
    const own = taps.filter((tap) => game && tap.id === game.last_tap);
    for (const tap of own) {
      tap.ledTo = game.seen;
      tap.onArrival();
    }
    if (own.includes(unanswered)) {
      const { path } = unanswered;
      unanswered = null;
      onLateArrival(path);
    }
    return own.length > 0;
  }

  async function deliver(tap) {
    tap.sentSeen = pastOwnTaps(tap.seen);
    const body = { ...tap.body, game: tap.gameId, seen: tap.sentSeen, id: tap.id };
    if (tap.path === GAMES) body.now = localNow();
    // The stream may show that the tap has arrived, even though its answer is late or lost.
    const shown = new Promise((resolve) => (tap.onArrival = () => resolve(null)));
    for (let tries = 1; tries <= TRIES && Date.now() - tap.madeAt < TOO_OLD_MS; tries += 1) {
      try {
        return await Promise.race([shown, post(tap.path, body)]);
      } catch (error) {
        if (error.status !== 0) throw error;
      }
      if (tries < TRIES) await Promise.race([shown, pause(RETRY_MS)]);
      if (tap.ledTo) return null;
    }
    throw noAnswer();
  }

  /**
   * Queues a tap that was made while the screen showed `game`. Resolves to the hub's answer, or to null if the stream
   * showed its effect first.
   * If the same tap is still on its way, this one is taken for impatience: nothing is sent, and null is returned in
   * place of a promise. But if the first was `drawnAtOnce`, the player has seen it work, and means a second.
   */
  function send(path, body, game, drawnAtOnce) {
    const tap = {
      path,
      body,
      key: path + JSON.stringify(body),
      gameId: game ? game.id : null,
      gameWasOver: Boolean(game) && game.phase === "over",
      seen: game ? game.seen : undefined,
      drawnAtOnce,
      madeAt: Date.now(),
      waiting: true,
      onArrival() {},
    };
    const previous = taps[taps.length - 1];
    if (triesAgain(tap, previous) && previous.waiting && !previous.drawnAtOnce) return null;
    const unansweredBefore = unanswered;
    tap.id = triesAgain(tap, unanswered) ? unanswered.id : newId();
    taps = [...taps, tap].slice(-TAPS_REMEMBERED);

    async function inTurn() {
      // A tap that queued behind an unanswered one would arrive out of order.
      if (unanswered && unanswered !== unansweredBefore) throw noAnswer();
      try {
        const answer = await deliver(tap);
        unanswered = null;
        if (answer) recognise(answer.game);
        return answer;
      } catch (error) {
        if (error.status === 0) unanswered = tap;
        throw error;
      }
    }

    const sent = queue.then(inTurn);
    const done = () => (tap.waiting = false);
    queue = sent.then(done, done);
    return sent;
  }

  return { send, recognise };
}
