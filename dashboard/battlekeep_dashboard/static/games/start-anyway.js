// Before a start that would leave figures out only because they are not set, this shows who they are, and asks.

import { h, s } from "../lib/dom.js";
import { icon as sign } from "../lib/icons.js";
import { tr, trPlural } from "../lib/language.js";
import { icon } from "../playset/art.js";
import { button, openChoices } from "../playset/buttons.js";
import { CHEST } from "../playset/figures.js";
import { armyPicture } from "../playset/picker.js";
import { ARMIES, armyOf, namesOf } from "../playset/pieces.js";

/** The army at its posts. Those who would sit out are ringed, and wear the badge that asks to be set. */
function whoSitsOut(game, army, out) {
  const picture = armyPicture(army, null);
  const figures = { ...game.figures };
  const badges = {};
  for (const figure of out) {
    figures[figure] = { standing: true };
    badges[figure] = "unset";
  }
  picture.update({ figures, names: game.names }, badges);
  for (const figure of out.filter((each) => armyOf(each) === army)) {
    picture.figures.get(figure).element.prepend(s("circle", { class: "cc-sits-out", cy: -CHEST, r: 34 }));
  }
  return h("div", null, picture.element);
}

/** `sittingOut(game)` lists who would sit out. Returns `{update(game), close()}`: the sheet closes if that list changes. */
export function confirmStart(shell, game, sittingOut) {
  const out = sittingOut(game);
  const title = trPlural("Start without him?", "Start without these {count}?", out.length);
  const armies = ARMIES.filter((army) => out.some((figure) => armyOf(figure) === army));
  const sheet = openChoices(shell, title, (act) => [
    h("div", { class: "cc-sitting-out" }, armies.map((army) => whoSitsOut(game, army, out))),
    h("p", null, trPlural("{figures} would sit out the whole game.", "{figures} would sit out the whole game.", out.length, { figures: namesOf(out, game.names) })),
    button({ key: "set-first", art: icon("raise"), text: tr("Set them up first"), kind: "green big", autofocus: true, onclick: () => sheet.close() }),
    button({ key: "start-without", art: sign("play"), text: tr("Start without them"), onclick: () => act({ type: "start" }) }),
  ]);
  shell.say(`${tr("Not everybody is set.")} ${title}`);
  return {
    close: sheet.close,
    update(next) {
      if (next.phase !== "setup" || String(sittingOut(next)) !== String(out)) shell.withdraw(sheet);
    },
  };
}
