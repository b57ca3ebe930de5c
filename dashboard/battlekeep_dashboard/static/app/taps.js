// Handles a player's tap: sends it to the hub, and shows and says whether it is waiting or was refused.

import { shieldTap } from "../lib/double-tap.js";
import { tr } from "../lib/language.js";
import { controlsHold } from "./hold.js";
import { get } from "./http.js";
import { toast } from "./overlays.js";
import { route } from "./router.js";
import { ACTIONS, GAMES, sender } from "./sender.js";
import { tapMark } from "./tap-marks.js";

const JUST_CHANGED = tr("The game has just changed. Look again!");
const STILL_WAITING = tr("Wait! Your first tap is on its way.");

/** Whether a hit or the clock, and not a tap, ended a go of target practice. The controls need no hold after that. */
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
   * Resolves to whether the tap counted.
   * `tappedEarlier`: the view delayed this tap, so it is sent even while the controls are held.
   * `drawnAtOnce`: the view shows its effect without waiting for the hub, so a repeat of it is a second tap.
   */
  async function submit(path, body, { tappedEarlier = false, drawnAtOnce = false } = {}) {
    shieldTap();
    if (!tappedEarlier) hideViewsRefusal();
    const mark = tapMark();
    // The style sheet keeps touches off held controls, but not a key press or the end of a drag.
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
      // Do not speak this refusal's text. It holds a player's name, and the voice can only leave out names that are in a game.
      const spoken = error.code === "same-name" ? tr("Give each a name of their own.") : error.message;
      refuse(mark, error.message, error.status === 0 ? "no-wifi" : "stop", spoken);
      // This screen showed an old state, perhaps because its stream has stalled. Fetch the present one.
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
    /** For a view that refuses a tap by itself. The message stays until the next tap, even if the hub answers an earlier one. */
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
