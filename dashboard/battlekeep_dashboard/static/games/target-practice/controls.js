// The buttons along the bottom. Nothing needs tapping during a go, unless a figure has no sensor.

import { h, redrawn } from "../../lib/dom.js";
import { icon } from "../../lib/icons.js";
import { tr } from "../../lib/language.js";
import { button, openChoices } from "../../playset/buttons.js";
import { figuresOf, openChecklist, progress, unsetInputs } from "../../playset/checklist.js";
import { confirmStart } from "../start-anyway.js";

/** Who would sit out if the game began now. The first Start settles that, and with nobody set, everybody plays. */
function sittingOut(game) {
  const unset = figuresOf(unsetInputs(game)).filter((figure) => game.figures[figure]);
  const settledOrAll = game.goes.length > 0 || unset.length === Object.keys(game.figures).length;
  return settledOrAll || unset.length === 0 ? [] : [...unset, ...game.sitting_out];
}

export function createControls(shell) {
  const element = h("div", { class: "tp-controls" });
  let game = null;
  let checklist = null;
  let stopSheet = null;
  let startSheet = null;

  function startAnyway() {
    if (sittingOut(game).length > 0) startSheet = confirmStart(shell, game, sittingOut);
    else shell.act({ type: "start" });
  }

  function askHowToStop() {
    const choice = (act, type, art, text) => button({ key: type, art: icon(art), text, kind: "primary big", onclick: () => act({ type }) });
    const title = tr("Stop early?");
    const { close } = openChoices(shell, title, (act) => [
      button({ key: "keep-playing", art: icon("play"), text: tr("Keep playing"), kind: "green big", autofocus: true, onclick: () => close() }),
      game.can.end_go && choice(act, "end-go", "flag", tr("End {name}'s go", { name: game.players[game.player] })),
      choice(act, "finish", "cup", tr("Finish the whole game")),
    ]);
    shell.say(title);
    stopSheet = { close, player: game.player };
  }

  const main = (type, text, kind, onclick = () => shell.act({ type })) => button({ key: type, art: icon("play"), text, kind: `big tp-main ${kind}`, onclick });
  const show = redrawn(element, ({ start, resume, finish, name, listed, ready }) => [
    listed && button({ key: "checklist", text: tr("Checklist"), onclick: () => (checklist = openChecklist(shell, game)) }),
    start && (ready ? main("start", tr("Start: {name}", { name }), "green") : main("start", tr("Start anyway"), "", startAnyway)),
    resume && main("resume", tr("Play on!"), "green"),
    finish && button({ key: "stop", art: icon("flag"), text: tr("Stop early"), onclick: askHowToStop }),
  ]);

  return {
    element,
    update(next, nodes) {
      game = next;
      const { start, resume, finish } = game.can;
      const { listed, done } = progress(game, nodes);
      show({ start, resume, finish, listed, ready: !listed || done, name: game.players[game.player] });
      for (const sheet of [checklist, startSheet]) if (sheet) sheet.update(game);
      if (stopSheet && stopSheet.player !== game.player) shell.withdraw(stopSheet);
    },
  };
}
