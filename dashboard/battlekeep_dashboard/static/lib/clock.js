// Runs a game's `clock` on the page, since the hub sends no state while only the time passes.

import { number, trPlural } from "./language.js";

const DRAW_EVERY_MS = 100;
// How often to ask the hub for its time. This device's own timer drifts, and stops while it sleeps.
const ASK_EVERY_MS = 5000;

/** Such as "2:05". */
export function minutesAndSeconds(seconds) {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** A score in a contest's `unit`, such as "1:02.5" or "7 points". */
export function scoreText(score, unit) {
  if (unit === "ms") return minutesAndSeconds(Math.floor(score / 1000)) + number((Math.floor(score / 100) % 10) / 10, 1).slice(1);
  return trPlural("{count} point", "{count} points", score);
}

/**
 * Keeps the element's text at the clock's reading: the time left if it has a `limit_ms`, and else the time so far.
 * The element has the class `running` while it runs, and `nearly-up` for the last `warningMs` before the limit.
 * Returns `show(game.clock)`, which also takes null. It stops by itself when the element leaves the page.
 */
export function playClock(element, shell, warningMs = 10000) {
  let clock = null;
  let timer = null;
  let asking = false;
  let askedAt = -Infinity;
  // How far the hub's time is ahead of this device's. It is valid for one `since` only, because a reboot resets the hub's time.
  let known = null;

  function askTheTime() {
    const { since } = clock;
    asking = true;
    askedAt = performance.now();
    const answered = ({ now }) => {
      known = { since, aheadMs: now - (askedAt + performance.now()) / 2 };
    };
    shell
      .get("/api/time")
      .then(answered, () => {})
      .then(() => {
        asking = false;
      });
  }

  function write(elapsedMs) {
    const leftMs = clock.limit_ms === null ? null : Math.max(0, clock.limit_ms - elapsedMs);
    const text = minutesAndSeconds(leftMs === null ? Math.floor(elapsedMs / 1000) : Math.ceil(leftMs / 1000));
    if (element.textContent !== text) element.textContent = text;
    element.classList.toggle("nearly-up", leftMs !== null && leftMs <= warningMs);
  }

  function run() {
    timer = null;
    if (!clock || !clock.running || !element.isConnected) return;
    timer = setTimeout(run, DRAW_EVERY_MS);
    // While the hub is lost, freeze the reading: if the hub is off, the game's clock has stopped.
    if (shell.hubIsLost) return;
    const inStep = known && known.since === clock.since;
    if (!asking && performance.now() - askedAt > (inStep ? ASK_EVERY_MS : DRAW_EVERY_MS)) askTheTime();
    if (inStep) write(clock.elapsed_ms + Math.max(0, performance.now() + known.aheadMs - clock.since));
  }

  return function show(next) {
    clock = next;
    element.classList.toggle("running", Boolean(clock && clock.running));
    if (!clock) element.textContent = "";
    else if (!clock.running) write(clock.elapsed_ms);
    // This state may be the first since the device woke, so ask for the time again.
    if (!asking) askedAt = -Infinity;
    if (timer === null) timer = setTimeout(run, 0);
  };
}
