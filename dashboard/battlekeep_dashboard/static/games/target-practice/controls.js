// The buttons along the bottom. Nothing needs tapping during a go, unless a figure has no sensor.

import { h, redrawn } from "../../lib/dom.js";
import { icon } from "../../lib/icons.js";
import { button, openChoices } from "../../playset/buttons.js";
import { openChecklist, progress } from "../../playset/checklist.js";

export function createControls(shell) {
  const element = h("div", { class: "tp-controls" });
  let game = null;
  let checklist = null;
  let stopSheet = null;

  function askHowToStop() {
    const choice = (act, type, art, text) => button({ key: type, art: icon(art), text, kind: "primary big", onclick: () => act({ type }) });
    const { close } = openChoices(shell, "Stop early?", (act) => [
      button({ key: "keep-playing", art: icon("play"), text: "Keep playing", kind: "green big", autofocus: true, onclick: () => close() }),
      game.can.end_go && choice(act, "end-go", "flag", `End ${game.players[game.player]}'s go`),
      choice(act, "finish", "cup", "Finish the whole game"),
    ]);
    shell.say("Stop early?");
    stopSheet = { close, player: game.player };
  }

  const main = (type, text, kind) => button({ key: type, art: icon("play"), text, kind: `big tp-main ${kind}`, onclick: () => shell.act({ type }) });
  const show = redrawn(element, ({ start, resume, finish, name, listed, ready }) => [
    listed && button({ key: "checklist", text: "Checklist", onclick: () => (checklist = openChecklist(shell, game)) }),
    start && (ready ? main("start", `Start: ${name}`, "green") : main("start", "Start anyway", "")),
    resume && main("resume", "Play on!", "green"),
    finish && button({ key: "stop", art: icon("flag"), text: "Stop early", onclick: askHowToStop }),
  ]);

  return {
    element,
    update(next, nodes) {
      game = next;
      const { start, resume, finish } = game.can;
      const { listed, done } = progress(game, nodes);
      show({ start, resume, finish, listed, ready: !listed || done, name: game.players[game.player] });
      if (checklist) checklist.update(game);
      if (stopSheet && stopSheet.player !== game.player) shell.withdraw(stopSheet);
    },
  };
}
