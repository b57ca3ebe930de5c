// A question in the message panel. It is always "Did a ball hit him?", with one tick and one cross.

import { dicePad, die } from "../../lib/dice.js";
import { h } from "../../lib/dom.js";
import { icon } from "../../playset/art.js";
import { withShortNames } from "../../playset/pieces.js";
import { button, openChoices } from "../../playset/buttons.js";

const answerTo = (question, answer) => ({ type: "answer", question: question.id, answer });

/** The hub's text says what happened, and then asks. Here the question is the title, and a picture shows whom it means. */
export function questionWords(question, names) {
  const title = `Did a ball hit ${question.at_stake.length > 1 ? "them" : "him"}?`;
  return { title, detail: withShortNames(question.text.split(" Did a ball hit")[0], names) };
}

/** For a forgotten roll: yes with the dice that were rolled, or a hit that begins no turn. */
export function openDiceSheet(shell, question, names) {
  const name = names[question.roll.army];
  return openChoices(shell, `What did ${name} roll?`, (act) => [
    dicePad({ label: `${name} rolled`, values: question.roll.totals, onPick: (total) => act({ ...answerTo(question, "their-turn"), total }) }),
    h("p", null, `Or a ball hit him, but it is not ${name}'s turn:`),
    button({ key: "only-count", art: icon("burst"), text: question.labels.count, onclick: () => act(answerTo(question, "count")) }),
  ]);
}

/** The tick and the cross come last, so that they are in the same place for every question. */
export function answerButtons(shell, question, names, onDice) {
  const answer = (name, art, kind) =>
    button({
      key: `${question.id}-${name}`,
      "data-answer": name,
      art: icon(art),
      text: withShortNames(question.labels[name], names),
      kind,
      onclick: () => shell.act(answerTo(question, name)),
    });
  const dieFace = h("span", { "aria-hidden": "true" }, die(3));
  return [
    question.roll && button({ key: "enter-dice", art: dieFace, text: "Dice", kind: "cc-enter-dice", onclick: onDice }),
    answer(question.yes, "yes", "cc-answer primary"),
    answer("ignore", "no", "cc-answer"),
  ];
}
