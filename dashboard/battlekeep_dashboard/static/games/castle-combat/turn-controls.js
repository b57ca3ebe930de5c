// The bottom of the view: the dice and the few other things that a turn needs.

import { dicePad, die } from "../../lib/dice.js";
import { h, redrawn } from "../../lib/dom.js";
import { icon as sign } from "../../lib/icons.js";
import { shownName, tr, trContext } from "../../lib/language.js";
import { icon, portrait } from "../../playset/art.js";
import { faceOf, shortName } from "../../playset/pieces.js";
import { button, openChoices } from "../../playset/buttons.js";
import { unsetInputs } from "../../playset/checklist.js";
import { confirmStart } from "../start-anyway.js";
import { confirmFinish } from "./finish.js";

// With more totals than this, as ordinary dice have, the other buttons make room.
const FEW_TOTALS = 6;

const rollsFirst = (name) => tr("{name} rolls first", { name });
const rollsNext = (name) => tr("{name} rolls next", { name });
const rolled = (name) => tr("{name} rolled", { name });
const rollsAgain = (name) => tr("{name} rolls again", { name });

/** One button for each total of the real dice, and one that lets the tablet roll. `caption(name)` gives its words. */
function rollPad({ army, totals }, name, caption, act, more) {
  const roll = { type: "roll", army, ...more };
  // A long name is cut short, and never the words after it.
  const words = { label: caption(name), caption: caption(h("span", { class: "cc-roller" }, shownName(name))) };
  return h(
    "div",
    { class: `cc-roll cc-${army}`, "data-roll": army },
    dicePad({ ...words, values: totals, onPick: (total) => act({ ...roll, total }), onRoll: () => act(roll), rollLabel: trContext("button: the tablet rolls the dice", "Roll") }),
  );
}

/** The Start button's picture, words and colour. It is gold only when the table is ready. */
function startLook(canStart, unsetSitOut) {
  if (!canStart) return { art: sign("hourglass"), text: tr("Start the battle!"), kind: "cc-waiting big cc-main" };
  if (unsetSitOut) return { art: icon("unset"), text: tr("Start anyway"), kind: "cc-waiting big cc-main" };
  return { art: sign("play"), text: tr("Start the battle!"), kind: "primary big cc-main" };
}

export function createTurnControls(shell, onFlip, onRematch) {
  const element = h("div", { class: "cc-turn-controls" });
  const send = (type) => () => shell.act({ type });
  let sheet = null;
  let finishSheet = null;
  let startSheet = null;
  let latest = null;
  const askToStart = () => (startSheet = confirmStart(shell, latest, (game) => game.sitting_out));

  /** A sheet of dice for the army whose turn it is. `offer` names the entry of `can` that allows it. */
  function askForRoll(offer, title, help, more) {
    const roll = latest.can[offer];
    const { close } = openChoices(shell, title, (act) => [h("p", null, help), rollPad(roll, latest.names[roll.army], rolled, act, more)]);
    sheet = { close, offer, army: roll.army };
  }

  /** The turn began with a hit, and nobody has entered its roll. */
  function lateRollButton({ army }, names) {
    const title = tr("What did {name} roll?", { name: names[army] });
    function onclick() {
      askForRoll("late_roll", title, tr("This turn began with a hit. Its roll pays for the shots so far."));
      shell.say(title);
    }
    const art = h("span", { "aria-hidden": "true" }, die("?"));
    return button({ key: "late-roll", art, text: trContext("button: enter a forgotten roll", "{name}'s roll", { name: shortName(names[army]) }), kind: `cc-late-roll cc-${army}`, onclick });
  }

  const rollAgainButton = (again, names) =>
    button({
      key: "again",
      text: again ? rollsAgain(shortName(names[again.army])) : tr("Roll again"),
      kind: "cc-quiet cc-again",
      disabled: !again,
      onclick: () => askForRoll("again", rollsAgain(names[again.army]), tr("Use this when the other army's turn was played but never entered."), { again: true }),
    });

  function draw({ names, won, inSetUp, freeFire, unsetSitOut, ...can }) {
    const flip = button({ key: "flip", art: icon("swap"), text: trContext("button: turn the picture of the field round", "Flip"), kind: "cc-quiet", onclick: onFlip });
    const finish = can.finish && button({ key: "finish", art: sign("cup"), text: trContext("button: end the game early", "Finish"), kind: "cc-quiet cc-finish", onclick: () => (finishSheet = confirmFinish(shell)) });
    if (inSetUp) {
      const generals = h("span", { class: "cc-generals" }, portrait(faceOf("red")), portrait(faceOf("blue")));
      return [
        button({ key: "names", art: generals, text: tr("Names"), kind: "cc-quiet", onclick: () => shell.go("new") }),
        !freeFire && button({ key: "rules", text: tr("The rules"), kind: "cc-quiet", onclick: () => shell.go("rules") }),
        button({ key: "sound", text: tr("Test the sound"), kind: "cc-quiet", onclick: () => shell.soundTest() }),
        // It stays enabled while the game cannot start, so that a tap gets the hub's reason, aloud.
        button({ key: "start", ...startLook(can.start, unsetSitOut), onclick: can.start && unsetSitOut ? askToStart : send("start") }),
        flip,
      ];
    }
    if (can.resume) return [button({ key: "resume", text: tr("Play on!"), kind: "primary big cc-main", onclick: send("resume") }), finish, flip];
    if (won) return [button({ key: "rematch", text: tr("Swap sides and play again"), kind: "primary big cc-main", onclick: onRematch }), flip];
    if (!can.roll) return [h("div", { class: "cc-main" }), finish, flip];
    const { army } = can.roll;
    return [
      button({ key: "miss", art: icon("miss"), text: trContext("button: the shot missed", "Miss"), kind: "cc-miss", disabled: !can.miss, onclick: send("miss") }),
      can.rollEndsGame
        ? button({ key: "result", art: sign("cup"), text: tr("See who won"), kind: "primary big cc-main", onclick: () => shell.act({ type: "roll", army }) })
        : rollPad(can.roll, names[army], can.again || can.lateRoll ? rollsNext : rollsFirst, shell.act),
      can.lateRoll ? lateRollButton(can.lateRoll, names) : rollAgainButton(can.again, names),
      !can.rollEndsGame && finish,
      flip,
    ];
  }

  const show = redrawn(element, draw);
  return {
    element,
    update(game) {
      latest = game;
      if (startSheet) startSheet.update(game);
      const { phase, names, options } = game;
      const { start, resume, miss, roll, again, finish, late_roll: lateRoll, roll_ends_game: rollEndsGame } = game.can;
      const unsetSitOut = game.sitting_out.length > 0 && unsetInputs(game).length > 0;
      const stage = { inSetUp: phase === "setup", won: phase === "over", freeFire: options.free_fire };
      show({ start, resume, miss, roll, again, finish, lateRoll, rollEndsGame, names, unsetSitOut, ...stage });
      element.classList.toggle("cc-many-totals", Boolean(roll) && roll.totals.length > FEW_TOTALS);
      if (finishSheet && !finish) shell.withdraw(finishSheet);
      if (sheet && (game.can[sheet.offer] || {}).army !== sheet.army) shell.withdraw(sheet);
    },
    destroy: () => [sheet, finishSheet, startSheet].forEach((open) => open && open.close()),
  };
}
