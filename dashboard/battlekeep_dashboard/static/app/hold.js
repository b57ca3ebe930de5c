// After somebody else's action, a finger that is already on its way would land on a control that now means
// something else: the other army's dice, the next question, the next thing to undo. So the controls are held
// for a moment. shell.css dims them, and lets no touch reach them, while the `.tap-hold` element is on the page.

import { h } from "../lib/dom.js";

const HOLD_MS = 1000;
// Where a touch on a held control lands instead.
const BEHIND_CONTROLS = ".page, .sheet-body, #bar";

/** `onTap()` is called for a tap on a held control. */
export function controlsHold(onTap) {
  const element = h("div", { hidden: true });
  let timer;

  const holdsGame = () => element.isConnected && element.classList.contains("on-game");

  document.addEventListener("click", (event) => element.isConnected && event.target.matches(holdsGame() ? BEHIND_CONTROLS : "#bar") && onTap(), true);
  // iOS makes a click only inside an element that listens for one.
  document.getElementById("app").addEventListener("click", () => {});
  window.addEventListener("hashchange", () => element.classList.remove("on-game"));

  return {
    holdsGame,
    /** Away from the game's own page, only Undo and Pause are held. */
    begin(onGamePage) {
      element.className = onGamePage ? "tap-hold on-game" : "tap-hold";
      document.body.prepend(element);
      clearTimeout(timer);
      timer = setTimeout(() => element.remove(), HOLD_MS);
    },
  };
}
