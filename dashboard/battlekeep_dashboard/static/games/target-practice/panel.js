// Beside the field: the clock, and what the player should do now.

import { playClock } from "../../lib/clock.js";
import { h, redrawn } from "../../lib/dom.js";
import { tr, trPlural } from "../../lib/language.js";
import { icon } from "../../playset/art.js";
import { plug, pluggedIn, pulledCables } from "../../playset/cables.js";
import { progress } from "../../playset/checklist.js";
import { headingOf } from "../../playset/pieces.js";
import { litFigure, MODES } from "./art.js";
import { aboutBest } from "./scores.js";

const PICTURES = { called: litFigure, icon, plug, mode: (mode) => MODES[mode].art() };

function settingUp(game, nodes) {
  const { title, detail, done, listed, cable } = progress(game, nodes);
  if (cable) return { art: ["plug", cable], title, detail };
  if (!listed) return { art: ["icon", "raise"], title: tr("Stand them up!"), detail: tr("No sensors are on, so tap whoever falls.") };
  const out = game.sitting_out.length;
  const sittingOut = out > 0 && trPlural("{count} with no working sensor sits out.", "{count} with no working sensor sit out.", out);
  return { art: ["icon", done ? "yes" : "unset"], title, detail: detail || sittingOut };
}

function message(game, nodes) {
  if (game.phase === "setup") return settingUp(game, nodes);
  if (game.phase === "paused") return { art: ["icon", "clock"], title: tr("Paused"), detail: tr("The clock is stopped.") };
  const [pulled] = pulledCables(game, Object.keys(game.figures));
  const best = aboutBest(game, game.goes[game.goes.length - 1]);
  if (game.called) return { art: ["called", game.called], title: headingOf([game.called]), detail: pulled ? pluggedIn([pulled]) : `${tr("Worth 3 points.")} ${best}` };
  const left = Object.values(game.figures).filter(({ standing }) => standing).length;
  const title = trPlural("{count} to go", "{count} to go", left);
  if (pulled) return { art: ["plug", pulled], title, detail: pluggedIn([pulled]) };
  return { art: ["mode", game.options.mode], title, detail: best };
}

export function createPanel(shell) {
  const clock = h("div", { class: "tp-clock", role: "timer" });
  const words = h("div", { class: "tp-message" });
  const showClock = playClock(clock, shell);
  const show = redrawn(words, ({ art: [kind, which], title, detail }) => [
    PICTURES[kind](which),
    h("div", null, h("strong", null, title), detail && h("span", null, detail)),
  ]);
  return {
    element: h("div", { class: "tp-panel" }, clock, words),
    update(game, nodes) {
      showClock(game.clock);
      const now = message(game, nodes);
      // On a phone, the cables' names need the room of the clock, which has not started.
      clock.hidden = game.phase === "setup" && now.art[0] === "plug";
      show(now);
    },
  };
}
