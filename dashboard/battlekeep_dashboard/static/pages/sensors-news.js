// The Sensors page's list of outputs and webhooks, each with a Test button and how it last went.

import { fill, h, redrawn } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { tr, trContext } from "../lib/language.js";
import { COLOURS } from "../playset/pieces.js";
import { button, withCommands } from "./parts.js";
import { ago } from "./sensor-requests.js";

// Each event's words: for any side, and for one. Each is a whole clause, which always follows "when".
const EVENTS = {
  start: [trContext("after when", "a game starts")],
  question: [trContext("after when", "the tablet asks a question")],
  undo: [trContext("after when", "something is undone")],
  turn: [trContext("after when", "any turn begins"), (name) => trContext("after when", "{name}'s turn begins", { name })],
  hit: [trContext("after when", "anybody is hit"), (name) => trContext("after when", "{name} is hit", { name })],
  general: [trContext("after when", "either General falls"), (name) => trContext("after when", "{name}'s General falls", { name })],
  win: [trContext("after when", "anybody wins"), (name) => trContext("after when", "{name} wins", { name })],
};
const RESULTS = { ok: ["sun", tr("Worked")], failed: ["warning", tr("Failed")], waiting: ["hourglass", tr("Waiting")] };

/** "Blue", "player 2" or "team 1". */
function sideName(side) {
  const number = side.replace(/\D/g, "");
  return COLOURS[side] || (side.startsWith("p") ? tr("player {number}", { number }) : tr("team {number}", { number }));
}

const when = ({ on, side }) => (side ? EVENTS[on][1](sideName(side)) : EVENTS[on][0]);

function row(shell, { name, does, test }) {
  const [mark, last] = [h("span"), h("span")];
  const showMark = redrawn(mark, (result) => icon(result ? RESULTS[result][0] : "sun"));
  const showLast = redrawn(last, (shown) => (shown ? [h("b", null, `${RESULTS[shown.result][1]}, ${shown.when}. `), withCommands(shown.text)] : tr("Not used since the hub started.")));
  const tester = shell.paired && button(trContext("button", "Test"), () => shell.post("/api/news/test", test).catch((error) => shell.toast(error.message)));
  if (tester) tester.setAttribute("aria-label", tr("Test {output}", { output: name }));
  // The button stays while the words change, so that it does not lose a tap.
  const element = h("li", null, mark, h("span", { class: "event-words" }, h("b", null, name), h("span", { class: "soft" }, ` ${does}`), h("br"), last), tester);
  return {
    element,
    update(outcome) {
      mark.className = `outcome ${outcome ? outcome.result : "unused"}`;
      showMark(outcome && outcome.result);
      showLast(outcome && { result: outcome.result, text: outcome.text, when: ago(outcome.ago_s) });
    },
  };
}

/** Returns the panel's `element`, which is hidden if the table file has neither, and `update(reading)`. */
export function newsPanel(shell) {
  const list = h("ul", { class: "events" });
  const element = h("section", { class: "panel news", hidden: true }, h("h3", null, tr("Outputs and webhooks")), list);
  let layout = null;
  let rows = [];

  function update({ outputs, webhooks }) {
    const wanted = [
      ...outputs.map((output) => ({
        name: output.name,
        does: tr("pulses GPIO{gpio} of {node} for {ms} ms when {event}", { gpio: output.pin, node: output.node, ms: output.ms, event: when(output) }),
        test: { node: output.node, output: output.name },
      })),
      ...webhooks.map((webhook) => ({ name: webhook.name, does: tr("is called when {event}", { event: when(webhook) }), test: { webhook: webhook.name } })),
    ];
    if (JSON.stringify(wanted) !== layout) {
      layout = JSON.stringify(wanted);
      rows = wanted.map((each) => row(shell, each));
      fill(list, rows.map((each) => each.element));
      element.hidden = !rows.length;
    }
    [...outputs, ...webhooks].forEach(({ last }, n) => rows[n].update(last));
  }

  return { element, update };
}
