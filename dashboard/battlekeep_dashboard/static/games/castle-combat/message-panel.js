// The scroll in the sky: one thing at a time that wants a player's eye. It covers no figure and no control.

import { dicePad } from "../../lib/dice.js";
import { h, redrawn, s } from "../../lib/dom.js";
import { shieldTap } from "../../lib/double-tap.js";
import { at, icon, picture, portrait, soldier, thing } from "../../playset/art.js";
import { openChecklist, progress } from "./checklist.js";
import { button, choose } from "./buttons.js";
import { GENERALS, labels } from "../../playset/pieces.js";

const LID_MS = 400;
const CAUSES = { hand: "hand", bump: "table", late: "clock", shot: "burst", own: "burst", slip: "hand" };

/** The figure in question, beside what may have felled him. */
function illustration(figures, cause, fallen) {
  return picture(
    "-52 -68 110 76",
    at({ x: -26, y: -28, size: cause ? 0.9 : 1.8 }, thing(cause || "ask")),
    figures.length > 0 && at({ x: 18, y: 2 }, s("g", { transform: `rotate(${fallen ? 22 : 10})` }, soldier(figures[0]))),
  );
}

const notice = (art, title, detail, ...buttons) => [
  art,
  h("div", { class: "cc-herald-words" }, h("strong", null, title), detail && h("span", null, detail)),
  buttons.some(Boolean) && h("div", { class: "cc-answers" }, buttons),
];

/** A sensor or another tablet may change the buttons just as a finger comes down where they are. */
function shield(element) {
  const lid = element.appendChild(h("div", { class: "tap-shield cc-lid" }));
  setTimeout(() => lid.remove(), LID_MS);
}

export const notAShot = ({ figures, refund }) => ({ type: "restore", figures, refund });

export function createHerald(shell) {
  const element = h("div", { class: "cc-herald", role: "group", "aria-label": "Messages and questions" });
  let game = null;
  let chosen = null; // The question that a player has turned to. Otherwise the newest shows.
  let known = [];
  let checklist = null;
  let diceSheet = null;

  function askForDice(question, answer) {
    const name = game.players[question.roll.army];
    const sheet = choose(shell, `What did ${name} roll?`, (act) => [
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
      const art = illustration(question.figures, CAUSES[question.kind]);
      const turnPage = () => {
        shieldTap();
        chosen = ids[(place + 1) % ids.length];
        show(news());
      };
      const pager = () => button({ key: "next", art, text: `${place + 1} of ${ids.length} ›`, kind: "cc-pager", onclick: turnPage });
      const answers = shell.paired ? question.answers.map((name) => answerButton(question, name)) : [];
      // The hub says what happened, and then asks. The asking comes first here, and larger.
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
        `${labels(casualty.figures)} ${casualty.figures.length > 1 ? "are" : "is"} down!`,
        unset.length > 0 && `Set me again: ${labels(unset)}`,
        shell.paired && button({ key: "not-a-shot", art: icon("no"), text: "Not a shot", onclick: () => shell.act(notAShot(casualty)) }),
      ),
    unset: (unset) => notice(illustration(unset, "hand"), "Set me again!", labels(unset)),
    nothing: () => [],
  };

  let nodes = {};
  function news() {
    const { questions, phase, last_casualty: casualty } = game;
    if (questions.length > 0) {
      const question = questions.find(({ id }) => id === chosen) || questions[questions.length - 1];
      return ["question", question, known];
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
      const fresh = ids.some((id) => !known.includes(id));
      const changed = fresh || ids.length !== known.length;
      if (fresh) chosen = null;
      known = ids;
      show(news());
      if (changed && !first) shield(element);
      if (checklist) checklist.update(game);
      if (diceSheet && !ids.includes(diceSheet.question)) diceSheet.close();
    },
    destroy: () => [checklist, diceSheet].forEach((sheet) => sheet && sheet.close()),
  };
}
