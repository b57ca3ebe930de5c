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
    // The silence timer does not run while the device sleeps. A message that waited through the sleep is old, so reconnect.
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
      // EventSource gives no HTTP status. It is CLOSED only if the hub refused it, as when 32 streams are already open.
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
      // A hidden tab gives up its stream, because a browser allows only six connections to the hub.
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
    // `deliver` set the version. Clear it, so that the stream's next state is still marked `afterGap`.
    if (streamIsDown) version = null;
  };
}
