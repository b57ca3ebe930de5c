// Sends the players' taps, in order, each to take effect once.

const TRIES = 3;
const RETRY_MS = 400;

// crypto.randomUUID needs https.
const newId = () => Array.from(crypto.getRandomValues(new Uint32Array(4)), (n) => n.toString(36)).join("-");

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Returns `send(path, body)`, which resolves to the hub's answer, or to null for a repeat of what is still
 * on its way. `gameSnapshot()` is text that changes whenever the game does.
 */
export function sender(post, gameSnapshot) {
  const waiting = new Set();
  let queue = Promise.resolve();
  let unanswered = null;

  async function deliver(path, body) {
    for (let tries = 1; ; tries += 1) {
      try {
        return await post(path, body);
      } catch (error) {
        if (error.status !== 0 || tries === TRIES) throw error;
        await pause(RETRY_MS);
      }
    }
  }

  return function send(path, body) {
    const key = path + JSON.stringify(body);
    if (waiting.has(key)) return Promise.resolve(null);
    waiting.add(key);
    const snapshot = gameSnapshot();
    const before = unanswered;
    // The hub may have taken a tap whose answer was lost. So a repeat of it, with the game unchanged, keeps its id.
    const id = before && before.key === key && before.snapshot === snapshot ? before.id : newId();
    const sent = queue.then(async () => {
      try {
        // Drop taps that queued behind an unanswered one: they would arrive late, and out of turn.
        if (unanswered && unanswered !== before) throw unanswered.error;
        const answer = await deliver(path, { ...body, id });
        unanswered = null;
        return answer;
      } catch (error) {
        if (error.status === 0 && (!unanswered || unanswered === before)) unanswered = { key, snapshot, id, error };
        throw error;
      } finally {
        waiting.delete(key);
      }
    });
    queue = sent.catch(() => {});
    return sent;
  };
}
