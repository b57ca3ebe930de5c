// The Sensors page's list of outputs and webhooks, each with a Test button and how it last went.

import { fill, h, redrawn } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { button, withCommands } from "./parts.js";
import { ago } from "./sensor-requests.js";

// Each event's words: for any side, and for one.
const EVENTS = {
  start: ["a game starts"],
  question: ["the tablet asks a question"],
  undo: ["something is undone"],
  turn: ["any turn begins", (side) => `${side}'s turn begins`],
  hit: ["anybody is hit", (side) => `${side} is hit`],
  general: ["either General falls", (side) => `${side}'s General falls`],
  win: ["anybody wins", (side) => `${side} wins`],
};
const RESULTS = { ok: ["sun", "Worked"], failed: ["warning", "Failed"], waiting: ["hourglass", "Waiting"] };

/** "Blue", "player 2" or "team 1". */
const sideName = (side) => ({ red: "Red", blue: "Blue" })[side] || side.replace(/^p/, "player ").replace("-", " ");

const when = ({ on, side }) => (side ? EVENTS[on][1](sideName(side)) : EVENTS[on][0]);

function row(shell, { name, does, test }) {
  const [mark, last] = [h("span"), h("span")];
  const showMark = redrawn(mark, (result) => icon(result ? RESULTS[result][0] : "sun"));
  const showLast = redrawn(last, (shown) => (shown ? [h("b", null, `${RESULTS[shown.result][1]}, ${shown.when}. `), withCommands(shown.text)] : "Not used since the hub started."));
  const tester = shell.paired && button("Test", () => shell.post("/api/news/test", test).catch((error) => shell.toast(error.message)));
  if (tester) tester.setAttribute("aria-label", `Test ${name}`);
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
  const element = h("section", { class: "panel news", hidden: true }, h("h3", null, "Outputs and webhooks"), list);
  let layout = null;
  let rows = [];

  function update({ outputs, webhooks }) {
    const wanted = [
      ...outputs.map((output) => ({
        name: output.name,
        does: `pulses GPIO${output.pin} of ${output.node} for ${output.ms} ms when ${when(output)}`,
        test: { node: output.node, output: output.name },
      })),
      ...webhooks.map((webhook) => ({ name: webhook.name, does: `is called when ${when(webhook)}`, test: { webhook: webhook.name } })),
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
