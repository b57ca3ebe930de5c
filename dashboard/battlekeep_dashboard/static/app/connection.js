// Follows the hub's state: by its stream, or by polling while there is no stream to be had.

import { get } from "./http.js";

// The hub pings every 2 s, so this is two pings missed.
const SILENCE_MS = 4500;
const POLL_MS = 1000;
const POLLS_BEFORE_ASKING_AGAIN = 10;

/**
 * `onState(state, fresh)`: `fresh` marks the first state after a gap, in which nothing is news.
 * `onLink(up)`: whether the hub is being heard.
 * Returns a function that takes a state learnt some other way, such as the answer to an action.
 */
export function connect({ onState, onLink }) {
  let stream = null;
  let pollTimer, silenceTimer;
  let attempt = 0;
  let heardAt = 0;
  // Null from a gap until the next state.
  let version = null;

  function expectWord() {
    heardAt = Date.now();
    clearTimeout(silenceTimer);
    silenceTimer = setTimeout(lose, SILENCE_MS);
  }

  function hear(state, first) {
    // Timers stand still while a device sleeps. What was waiting in the socket is then old.
    if (Date.now() - heardAt > SILENCE_MS) {
      reopen();
      return;
    }
    expectWord();
    onLink(true);
    if (state && (first || version === null || state.version >= version)) take(state);
  }

  function take(state) {
    const fresh = version === null;
    version = state.version;
    onState(state, fresh);
  }

  function hangUp() {
    attempt += 1;
    clearTimeout(pollTimer);
    if (stream) stream.close();
    stream = null;
  }

  function listen() {
    hangUp();
    stream = new EventSource("/api/stream");
    // A stream's first state stands even if it is older than the last: a hub can restore a backup.
    let first = true;
    stream.onmessage = (event) => {
      hear(JSON.parse(event.data), first);
      first = false;
    };
    stream.addEventListener("ping", () => hear(null));
    stream.onerror = () => {
      // EventSource hides the status, but gives up only when it was refused, as the 33rd stream is.
      const refused = stream.readyState === EventSource.CLOSED;
      hangUp();
      if (!refused) version = null;
      poll(refused ? POLLS_BEFORE_ASKING_AGAIN : 1);
    };
  }

  function poll(times) {
    const mine = attempt;
    const later = (next) => {
      if (mine === attempt) pollTimer = setTimeout(next, POLL_MS);
    };
    get("/api/state").then(
      (state) => {
        later(times > 1 ? () => poll(times - 1) : listen);
        if (mine === attempt) hear(state);
      },
      () => {
        later(reopen);
        if (mine === attempt) onLink(false);
      },
    );
  }

  function lose() {
    onLink(false);
    reopen();
  }

  function reopen() {
    version = null;
    if (document.hidden) {
      // Six open streams would block every other request to the hub from this browser.
      hangUp();
      clearTimeout(silenceTimer);
    } else {
      expectWord();
      listen();
    }
  }

  document.addEventListener("visibilitychange", reopen);
  window.addEventListener("online", reopen);
  window.addEventListener("pageshow", (event) => event.persisted && reopen());
  reopen();

  return (state) => {
    if (version !== null && state.version > version) take(state);
  };
}
