// The panel above the field. It shows one message at a time: a question, the checklist, the last casualty, or a
// target to set again. It covers no figure and no control.

import { dicePad } from "../../lib/dice.js";
import { h, redrawn, s } from "../../lib/dom.js";
import { shieldTap } from "../../lib/double-tap.js";
import { at, icon, picture, portrait, soldier, sprite } from "../../playset/art.js";
import { GENERALS, namesOf } from "../../playset/pieces.js";
import { button, openChoices } from "../../playset/buttons.js";
import { openChecklist, progress } from "../../playset/checklist.js";

const BLOCK_TAPS_MS = 400;
const CAUSE_SPRITES = { hand: "hand", bump: "table", late: "clock", shot: "burst", own: "burst", slip: "hand" };

/** The figure in question, beside what may have felled him. */
function illustration(figures, cause, fallen) {
  return picture(
    "-52 -68 110 76",
    at({ x: -26, y: -28, size: cause ? 0.9 : 1.8 }, sprite(cause || "ask")),
    figures.length > 0 && at({ x: 18, y: 2 }, s("g", { transform: `rotate(${fallen ? 22 : 10})` }, soldier(figures[0]))),
  );
}

const notice = (art, title, detail, ...buttons) => [
  art,
  h("div", { class: "cc-message-words" }, h("strong", null, title), detail && h("span", null, detail)),
  buttons.some(Boolean) && h("div", { class: "cc-answers" }, buttons),
];

/** Ignores taps for a moment: a sensor or another tablet may change the buttons just as a finger comes down. */
function blockTaps(element) {
  const cover = element.appendChild(h("div", { class: "tap-shield cc-tap-cover" }));
  setTimeout(() => cover.remove(), BLOCK_TAPS_MS);
}

export const notAShot = ({ figures, refund }) => ({ type: "restore", figures, refund });

export function createMessagePanel(shell) {
  const element = h("div", { class: "cc-message-panel", role: "group", "aria-label": "Messages and questions" });
  let game = null;
  let chosenId = null; // The question that a player has turned to. Otherwise the newest shows.
  let questionIds = [];
  let checklist = null;
  let diceSheet = null;

  function askForDice(question, answer) {
    const name = game.players[question.roll.army];
    const sheet = openChoices(shell, `What did ${name} roll?`, (act) => [
      dicePad({ label: `${name} rolled`, values: question.roll.totals, onPick: (total) => act({ ...answer, total }) }),
      button({ key: "forgot", text: "We forget", kind: "primary big", onclick: () => act(answer) }),
    ]);
    diceSheet = { ...sheet, question: question.id };
  }

  function answerButton(question, name) {
    const answer = { type: "answer", question: question.id, answer: name };
    const needsDice = name === "their-turn";
    return button({
      key: `${question.id}-${name}`,
      "data-answer": name,
      art: needsDice ? portrait(GENERALS[question.roll.army]) : icon(name === "count" ? "yes" : "no"),
      text: question.labels[name],
      kind: name === "count" ? "primary" : "",
      onclick: () => (needsDice ? askForDice(question, answer) : shell.act(answer)),
    });
  }

  const DRAW = {
    question(question, ids) {
      const place = ids.indexOf(question.id);
      const art = illustration(question.figures, CAUSE_SPRITES[question.kind]);
      const showNext = () => {
        shieldTap();
        chosenId = ids[(place + 1) % ids.length];
        show(currentMessage());
      };
      const pager = () => button({ key: "next", art, text: `${place + 1} of ${ids.length} ›`, kind: "cc-pager", onclick: showNext });
      const answers = shell.paired ? question.answers.map((name) => answerButton(question, name)) : [];
      // The hub's text is what happened, and then a question. Here the question is the title.
      const [, happened, asked] = /^(.*\. )?(.*)$/.exec(question.text);
      return notice(shell.paired && ids.length > 1 ? pager() : art, asked, happened, ...answers);
    },
    checklist({ title, detail, done, listed }) {
      const open = () => (checklist = openChecklist(shell, game));
      return notice(
        icon(done ? "yes" : listed ? "unset" : "tap"),
        title,
        detail,
        shell.paired && listed && button({ key: "checklist", text: "Checklist", onclick: open }),
      );
    },
    casualty: (casualty, unset) =>
      notice(
        illustration(casualty.figures, "burst", true),
        `${namesOf(casualty.figures)} ${casualty.figures.length > 1 ? "are" : "is"} down!`,
        unset.length > 0 && `Set me again: ${namesOf(unset)}`,
        shell.paired && button({ key: "not-a-shot", art: icon("no"), text: "Not a shot", onclick: () => shell.act(notAShot(casualty)) }),
      ),
    unset: (unset) => notice(illustration(unset, "hand"), "Set me again!", namesOf(unset)),
    nothing: () => [],
  };

  let nodes = {};
  function currentMessage() {
    const { questions, phase, last_casualty: casualty } = game;
    if (questions.length > 0) {
      const question = questions.find(({ id }) => id === chosenId) || questions[questions.length - 1];
      return ["question", question, questionIds];
    }
    if (phase === "setup" || (phase === "paused" && progress(game, nodes).listed)) {
      return ["checklist", progress(game, nodes)];
    }
    if (casualty) return ["casualty", casualty, game.set_again];
    return game.set_again.length > 0 ? ["unset", game.set_again] : ["nothing"];
  }

  const show = redrawn(element, ([kind, ...facts]) => {
    element.setAttribute("data-news", kind);
    return DRAW[kind](...facts);
  });

  return {
    element,
    update(next, state) {
      const first = !game;
      [game, nodes] = [next, state.nodes];
      const ids = game.questions.map(({ id }) => id);
      const anyNew = ids.some((id) => !questionIds.includes(id));
      const changed = anyNew || ids.length !== questionIds.length;
      if (anyNew) chosenId = null;
      questionIds = ids;
      show(currentMessage());
      if (changed && !first) blockTaps(element);
      if (checklist) checklist.update(game);
      if (diceSheet && !ids.includes(diceSheet.question)) diceSheet.close();
    },
    destroy: () => [checklist, diceSheet].forEach((sheet) => sheet && sheet.close()),
  };
}
