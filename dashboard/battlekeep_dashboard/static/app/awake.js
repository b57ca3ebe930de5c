// Keeps the screen on during a game. Wake Lock needs https or localhost. Elsewhere a silent film plays out of
// sight, since a tablet does not sleep during one.

import { h } from "../lib/dom.js";

// eslint-disable-next-line no-restricted-properties -- used only where it exists
let { wakeLock } = navigator;

let keepOn = false;
let lock = null;
let film = null;

function holdLock() {
  if (keepOn && !lock && !document.hidden) {
    const asked = wakeLock.request("screen");
    const forget = () => lock === asked && (lock = null);
    const useFilmInstead = () => {
      forget();
      // The browser always refuses a hidden page, so that is no reason to stop asking.
      if (document.hidden) return;
      wakeLock = null;
      if (keepOn) playFilm();
    };
    lock = asked;
    asked.then((sentinel) => sentinel.addEventListener("release", forget), useFilmInstead);
  } else if (!keepOn && lock) {
    lock.then((sentinel) => sentinel.release()).catch(() => {});
    lock = null;
  }
}

function playFilm() {
  if (!film) {
    // Safari lets the screen sleep during a film that loops or is muted, so this one is wound back instead.
    const rewind = () => film.currentTime > 5 && (film.currentTime = 0);
    film = h("video", { src: "/static/art/awake.mp4", playsinline: true, ontimeupdate: rewind });
  }
  // If the browser refuses to play it, the next tap tries again.
  if (film.paused) film.play().catch(() => {});
}

export function keepAwake(want) {
  if (want === keepOn) return;
  keepOn = want;
  if (wakeLock) holdLock();
  else if (film && !keepOn) film.pause();
}

document.addEventListener("visibilitychange", () => {
  if (wakeLock) holdLock();
  else if (film && document.hidden) film.pause();
  else if (film && keepOn) playFilm();
});
// On iOS a tap on anything but a control makes no click, and a screen that only watches has few controls.
for (const type of ["click", "touchend"]) document.addEventListener(type, () => (wakeLock ? holdLock() : keepOn && playFilm()), true);
