// Target practice's screen: the scores, the field with its panel, and the buttons. It holds no rule.

import { h } from "../../lib/dom.js";
import { tr } from "../../lib/language.js";
import { openChoices } from "../../playset/buttons.js";
import { headingOf } from "../../playset/pieces.js";
import { undoOffer } from "../offer-undo.js";
import { createRollCall } from "../roll-call.js";
import { ASK_IF_HIT, isToSettle, unsureButtons } from "../unsure.js";
import { createControls } from "./controls.js";
import { createField } from "./field.js";
import { createPanel } from "./panel.js";
import { createScores, resultBanner } from "./scores.js";

export function mount(root, shell) {
  const scores = createScores();
  const panel = createPanel(shell);
  const controls = shell.paired && createControls(shell);
  const stage = h("div", { class: "tp-stage" }, panel.element);
  const element = root.appendChild(h("div", { class: "tp" }, scores.element, stage, controls && controls.element));
  const showResult = resultBanner(root, shell);
  const rollCall = createRollCall(root, shell);
  const showUndoOffer = undoOffer(root, shell);
  let field = null;
  let game = null;

  function askIfHit(figure) {
    openChoices(shell, headingOf([figure]), (act) => unsureButtons(figure, act));
    shell.say(ASK_IF_HIT);
  }

  function tapped(figure) {
    if (isToSettle(game, figure)) askIfHit(figure);
    else if (game.can.hit.includes(figure)) shell.act({ type: "hit", figures: [figure] });
    else if (game.phase === "playing") shell.refuseTap(tr("He is down already. Undo takes the last hit back."));
    else shell.refuseTap(game.can.start ? tr("Tap Start first.") : tr("Tap Play on first."));
  }

  const refit = () => field && field.fit();
  window.addEventListener("resize", refit);

  return {
    update(next, { nodes }) {
      game = next;
      if (!field) {
        field = createField(game.options.army, shell.paired ? tapped : null);
        stage.appendChild(field.element);
      }
      for (const part of [scores, panel, controls]) if (part) part.update(game, nodes);
      field.fit();
      field.update(game, nodes);
      showResult(game);
      showUndoOffer(game);
      const inRollCall = rollCall.update(game);
      element.toggleAttribute("inert", inRollCall || game.phase === "over");
    },
    destroy() {
      window.removeEventListener("resize", refit);
      rollCall.destroy();
    },
  };
}
