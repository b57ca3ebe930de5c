// A tap from the finger to the hub's answer, and what the player sees and hears of it.

import { shieldTap } from "../lib/double-tap.js";
import { controlsHold } from "./hold.js";
import { get } from "./http.js";
import { toast } from "./overlays.js";
import { route } from "./router.js";
import { ACTIONS, GAMES, sender } from "./sender.js";
import { tapMark } from "./tap-marks.js";

const JUST_CHANGED = "The game has just changed. Look again!";
const STILL_WAITING = "Wait! Your first tap is on its way.";

/** The last hit or the clock ended a go. Nobody tapped, and no control that is left has changed its meaning. */
const goEndedByItself = (before, now) => Boolean(before) && before.id === now.id && before.phase === "playing" && now.phase === "setup" && now.last_tap === null;

/** `onState(state)` is given each state that comes in an answer. `sayNo(text)` makes a refusal heard. */
export function taps(shell, { onState, sayNo }) {
  // The game on the screen. Undefined until the first state.
  let game;
  let hideRefusal = () => {};
  let hideViewsRefusal = () => {};
  let hideWait = () => {};

  const hold = controlsHold(() => refuse(tapMark(), JUST_CHANGED));
  const { send, recognise } = sender(shell.post, (path) => {
    hideRefusal();
    if (path === GAMES && route().name === "new") shell.go("play");
  });

  function refuse(mark, text, picture, spoken) {
    hideRefusal = showRefusal(mark, text, picture, spoken);
    if (text === STILL_WAITING) hideWait = hideRefusal;
  }

  function showRefusal(mark, text, picture = "stop", spoken = text) {
    mark.refused(picture);
    sayNo(spoken);
    return toast(text, picture);
  }

  /**
   * Resolves to whether the tap counted. `tappedEarlier` is for one that a view kept back until somebody had acted.
   * `drawnAtOnce` is for one whose effect the view shows without waiting: the same tap again is then meant as a second.
   */
  async function submit(path, body, { tappedEarlier = false, drawnAtOnce = false } = {}) {
    shieldTap();
    if (!tappedEarlier) hideViewsRefusal();
    const mark = tapMark();
    // A key press or the end of a drag gets past the hold's style.
    if (hold.holdsGame() && !tappedEarlier) {
      refuse(mark, JUST_CHANGED);
      return false;
    }
    const sent = send(path, body, game, drawnAtOnce);
    if (!sent) {
      refuse(mark, STILL_WAITING, "hourglass");
      return false;
    }
    mark.waiting();
    // Once this tap has counted, a refusal from before it is out of date. A later one must still be read.
    const hideEarlierRefusal = hideRefusal;
    let answer;
    try {
      answer = await sent;
    } catch (error) {
      // This refusal holds a name that is in no game yet, so the voice would not know to leave it out.
      const spoken = error.code === "same-name" ? "Give each a name of their own." : error.message;
      refuse(mark, error.message, error.status === 0 ? "no-wifi" : "stop", spoken);
      // This screen is behind, so its stream may have stalled.
      if (error.code === "stale" || error.code === "other-game") get("/api/state").then(onState, () => {});
      return false;
    }
    mark.clear();
    hideEarlierRefusal();
    hideWait();
    if (answer) onState(answer);
    return true;
  }

  return {
    act: (action, options) => submit(ACTIONS, action, options),
    /** For a tap that a view does not send. The words stay when an earlier tap is answered, and go at the next one. */
    refuseTap(text, picture) {
      hideViewsRefusal = showRefusal(tapMark(), text, picture);
    },
    newGame: (setup) => submit(GAMES, setup),
    hold: () => hold.begin(true),
    /** Call it with each state's game, before that is drawn. */
    follow(next) {
      const isOwn = recognise(next);
      const movedOn = game !== undefined && next && (!game || next.seen !== game.seen);
      if (movedOn && !isOwn && !goEndedByItself(game, next) && shell.paired) hold.begin(route().name === "play");
      game = next;
    },
  };
}
