// Follows the hub's state: by its stream, or by polling while the stream is refused or broken.

import { get } from "./http.js";

// The hub pings every 2 s, so this is two pings missed.
const SILENCE_MS = 4500;
const POLL_MS = 1000;
const POLLS_BEFORE_STREAM_RETRY = 10;

/**
 * `onState(state, afterGap)`: `afterGap` is true for the first state after connecting, whose calls are too old to announce.
 * `onLink(up, isNewStream)`: whether the hub is answering. After a short outage, a new stream is the only sign of it.
 * Returns a function that takes a state learnt some other way, such as the answer to an action.
 */
export function connect({ onState, onLink }) {
  let stream = null;
  let pollTimer, silenceTimer;
  let attempt = 0;
  let receivedAt = 0;
  // The version of the last state delivered. Null from a lost connection until the next state.
  let version = null;
  let shownVersion = 0;

  function restartSilenceTimer() {
    receivedAt = Date.now();
    clearTimeout(silenceTimer);
    silenceTimer = setTimeout(onSilence, SILENCE_MS);
  }

  function receive(state, first) {
    // Timers stand still while a device sleeps. What was waiting in the socket is then old.
    if (Date.now() - receivedAt > SILENCE_MS) {
      reconnect();
      return;
    }
    restartSilenceTimer();
    onLink(true, first);
    if (state && (first || version === null || state.version >= version)) deliver(state);
  }

  function deliver(state) {
    const afterGap = version === null;
    version = shownVersion = state.version;
    onState(state, afterGap);
  }

  function disconnect() {
    attempt += 1;
    clearTimeout(pollTimer);
    if (stream) stream.close();
    stream = null;
  }

  function openStream() {
    disconnect();
    stream = new EventSource("/api/stream");
    // A stream's first state is used even if its version is lower: the hub may have restored a backup.
    let first = true;
    stream.onmessage = (event) => {
      receive(JSON.parse(event.data), first);
      first = false;
    };
    stream.addEventListener("ping", () => receive(null));
    stream.onerror = () => {
      // EventSource hides the status, but gives up only when it was refused, as the 33rd stream is.
      const refused = stream.readyState === EventSource.CLOSED;
      disconnect();
      if (!refused) version = null;
      poll(refused ? POLLS_BEFORE_STREAM_RETRY : 1);
    };
  }

  function poll(times) {
    const thisAttempt = attempt;
    const later = (next) => {
      if (thisAttempt === attempt) pollTimer = setTimeout(next, POLL_MS);
    };
    get("/api/state").then(
      (state) => {
        later(times > 1 ? () => poll(times - 1) : openStream);
        if (thisAttempt === attempt) receive(state);
      },
      () => {
        later(reconnect);
        if (thisAttempt === attempt) onLink(false);
      },
    );
  }

  function onSilence() {
    onLink(false);
    reconnect();
  }

  function reconnect() {
    version = null;
    if (document.hidden) {
      // Six open streams would block every other request to the hub from this browser.
      disconnect();
      clearTimeout(silenceTimer);
    } else {
      restartSilenceTimer();
      openStream();
    }
  }

  document.addEventListener("visibilitychange", reconnect);
  window.addEventListener("online", reconnect);
  window.addEventListener("pageshow", (event) => event.persisted && reconnect());
  reconnect();

  return (state) => {
    if (state.version <= shownVersion) return;
    const streamIsDown = version === null;
    deliver(state);
    // The stream's next state still comes after a gap.
    if (streamIsDown) version = null;
  };
}
