// Wires the page together, and makes the `shell` that every page and game view is given.

import { shieldTap } from "../lib/double-tap.js";
import { reloadsFor } from "../lib/language.js";
import { followPlayset } from "../playset/on-show.js";
import { announcer } from "./announcer.js";
import { keepAwake } from "./awake.js";
import { lostBanner, problemsBanner } from "./banners.js";
import { bar } from "./bar.js";
import { connect } from "./connection.js";
import { request } from "./http.js";
import { loadPage } from "./load.js";
import { sheet, toast } from "./overlays.js";
import { pref } from "./prefs.js";
import { route, router } from "./router.js";
import { speaker } from "./sound.js";
import { taps } from "./taps.js";

const SESSION_RETRY_MS = 1000;

/** Calls `run` after the next frame, and again a little later, because a window that is covered gets no frames. */
function afterOneFrame(run) {
  requestAnimationFrame(() => requestAnimationFrame(run));
  setTimeout(run, 200);
}

function start() {
  let state = null;
  // A sensor's hit is drawn in two frames, so that a slow tablet shows the score sooner. This holds the state between
  // them: the first has shown the score and the start of the fall, and the second will show the rest.
  let halfShown = null;
  let viewUndo = null;

  const shell = {
    // Whether this screen may act. Null until the hub has answered, and nothing is drawn until then.
    paired: null,
    hubIsLost: false,
    // The state's `power`. Where there is one, pages/switch-off.js adds `switchOffButton`, for the menu.
    power: null,
    get: (path) => ask("GET", path),
    post: (path, body) => ask("POST", path, body),
    toast,
    sheet,
    // Closes a sheet that is out of date, and ignores taps for a moment, since a finger may be on its way to it.
    withdraw: (outdated) => outdated.close() && tapping.hold(),
    pref,
    act: (action, options) => tapping.act(action, options),
    refuseTap: (text, picture) => tapping.refuseTap(text, picture),
    async newGame(setup) {
      const begun = await tapping.newGame(setup);
      if (begun) shell.go("play");
      return begun;
    },
    go(page) {
      shieldTap();
      location.hash = `#/${page}`;
    },
    // Given `{text, run}`, Undo takes back something that is only on this screen. With null it goes to the hub again.
    offerUndo(undo) {
      viewUndo = undo;
      drawBar();
    },
    prompt: (text) => sound.prompt(text),
    play: (name) => sound.play(name),
    say: (text) => sound.say(text),
    soundTest() {
      toast(sound.test());
      render();
    },
    async pair(code) {
      await request("POST", "/api/pair", { code });
      await checkPairing();
    },
  };

  const byId = (id) => document.getElementById(id);
  const sound = speaker(shell);
  const pages = router(shell);
  const followCalls = announcer(sound);
  const tapping = taps(shell, { onState: (answer) => deliverState(answer), sayNo: sound.sayNo });
  const showProblems = problemsBanner(byId("problems"), shell);
  const showLost = lostBanner(byId("lost"));
  const showBar = bar(byId("bar"), shell, () => {
    shieldTap();
    sound.setMuted(!sound.muted());
    render();
  });

  const drawBar = () => showBar({ game: state.game, viewUndo, offGamePage: route().name !== "play", muted: sound.muted() });

  function render() {
    if (!state || shell.paired === null) return;
    drawBar();
    showProblems(state.problems);
    keepAwake(Boolean(state.game) && state.game.phase !== "over");
    const game = route().name === "play" ? state.game : null;
    pages.show(state, followPlayset(state, game, shell.paired, render));
  }

  function setPaired(paired) {
    if (paired === shell.paired) return;
    shell.paired = paired;
    render();
  }

  function checkPairing() {
    return request("GET", "/api/session").then(
      (session) => setPaired(session.paired),
      () => shell.paired === null && setTimeout(checkPairing, SESSION_RETRY_MS),
    );
  }

  async function ask(method, path, body) {
    try {
      return await request(method, path, body);
    } catch (error) {
      if (error.status === 401) setPaired(false);
      throw error;
    }
  }

  function showTheRest() {
    if (!halfShown) return;
    const { next, afterGap } = halfShown;
    halfShown = null;
    state = next;
    tapping.follow(state.game);
    followCalls(state.game, afterGap);
    render();
    if (JSON.stringify(state.power) === JSON.stringify(shell.power)) return;
    shell.power = state.power;
    loadPage("switch-off").then((page) => page.follow(shell), () => {});
  }

  const deliverState = connect({
    onState(next, afterGap) {
      if (reloadsFor(next)) return;
      showTheRest();
      halfShown = { next, afterGap };
      if (pages.showFirst(next.game)) afterOneFrame(showTheRest);
      else showTheRest();
    },
    onLink(up, isNewStream) {
      const isBack = up && shell.hubIsLost;
      if (isBack || isNewStream) pages.reloadIfBroken();
      if (isBack) checkPairing();
      shell.hubIsLost = !up;
      showLost(!up);
    },
  });

  checkPairing();
  window.addEventListener("hashchange", render);
  const { classList } = document.documentElement;
  document.addEventListener("keydown", () => classList.add("keyboard"), true);
  for (const type of ["mousedown", "touchstart"]) {
    document.addEventListener(type, () => classList.remove("keyboard"), { capture: true, passive: true });
  }
  document.documentElement.setAttribute("data-started", "");
}

// Safari 11 can parse this file, but not run all of the page: old-browser.js explains.
if (Array.prototype.flat && window.EventSource) start();
