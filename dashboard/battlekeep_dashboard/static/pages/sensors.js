// Every node and input, live, and what the referee made of the last events.

import { fill, h, redrawn } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { nameOf } from "../playset/pieces.js";
import { button, heading, plural } from "./parts.js";
import { changeTable, watchSensors } from "./sensor-requests.js";

export const styles = ["/static/pages/sensors.css"];

const LEVELS = { set: "Set", hit: "Hit", fault: "Fault", missing: "Missing", offline: "Offline", off: "Off" };
const ADVICE = {
  fault: "Check its wires. Its figures are scored by tap until it calms down.",
  missing: "The Pi is online, but does not report this input yet.",
  offline: "Its Pi is not being heard, so it is scored by tap.",
  off: "It is switched off, so it scores nothing. Tap its figures on the battlefield instead.",
};
const FIRST_EVENTS = 8;

const capital = (text) => text[0].toUpperCase() + text.slice(1);

function purpose(input) {
  if (input.guards) return `Sees a hand among ${capital(input.guards)}'s figures`;
  if (input.weapon) return `Counts ${capital(input.weapon)}'s shots`;
  if (input.button) return `The ${capital(input.button)} button`;
  return input.figures.map(nameOf).join(" and ") || "Stands for nothing yet";
}

function levelWord(input) {
  if (input.guards && input.level === "set") return "Clear";
  return input.guards && input.level === "hit" ? "Hand" : LEVELS[input.level];
}

function ago(seconds) {
  if (seconds === null) return "time unknown";
  if (seconds < 2) return "just now";
  if (seconds < 60) return `${Math.floor(seconds)} s ago`;
  return seconds < 3600 ? `${Math.floor(seconds / 60)} min ago` : `${Math.floor(seconds / 3600)} h ago`;
}

function inputSheet(shell, node, name, input) {
  async function change(set) {
    if (await changeTable(shell, { node, input: name, set })) sheet.close();
  }
  const unwired = input.sensor !== "range" && input.pin === undefined;
  const facts = [
    ["Stands for", purpose(input)],
    ["Pi", node],
    ["Wire", input.wire.text],
    input.sensor === "range"
      ? ["Hit when", `${input.set_level === "near" ? "nothing" : "something"} is nearer than ${input.near_mm} mm`]
      : ["Hit when", `${input.set_level === "low" ? "open" : "closed"} for ${input.hold_ms} ms`],
  ];
  const sheet = shell.sheet(
    name,
    input.fault && h("p", { class: "error" }, input.fault),
    ADVICE[input.level] && h("p", null, ADVICE[input.level]),
    h("dl", { class: "facts" }, facts.map(([term, text]) => [h("dt", null, term), h("dd", null, text)])),
    shell.paired &&
      h(
        "div",
        { class: "row" },
        input.enabled && button("Switch off", () => change({ enabled: false }), "red"),
        !input.enabled && !unwired && button("Switch on", () => change({ enabled: true }), "green"),
        input.figures.length > 0 && input.sensor !== "range" && button("Teach its wiring", () => shell.go(`teach/${input.figures[0]}`)),
      ),
  );
}

function inputTile(shell, node, name) {
  let current;
  const element = h("button", { type: "button", onclick: () => inputSheet(shell, node, name, current) });
  const [lamp, detail] = [h("span", { class: "lamp" }), h("small")];
  fill(element, lamp, h("span", { class: "input-words" }, h("b", null, name), " ", detail));
  // The tile itself stays, so that a reading which changes under a finger does not lose the tap.
  const [showLamp, showDetail] = [lamp, detail].map((part) => redrawn(part, (text) => text));
  return {
    element,
    update(input, range) {
      current = input;
      element.className = `input level-${input.level}`;
      showLamp(`${levelWord(input)} `);
      if (input.sensor !== "range") showDetail(input.pin === undefined ? "no pin" : `GPIO${input.pin}`);
      else if (range === undefined) showDetail("range sensor");
      else showDetail(range === null ? "nothing near" : `${range} mm`);
    },
  };
}

function headerSheet(shell, name) {
  // The query makes the browser fetch the picture again after a change of wiring.
  const src = `/api/nodes/${encodeURIComponent(name)}/header.svg?${Date.now()}`;
  shell.sheet(
    `The pins of ${name}`,
    h("a", { class: "btn", href: src, target: "_blank", rel: "noopener" }, "Open it large, or to print"),
    h("img", { class: "header-picture", src, alt: `The 40-pin header of ${name}, with each input at its pin` }),
  );
}

function nodeCard(shell, name, inputNames) {
  const tiles = inputNames.map((input) => inputTile(shell, name, input));
  const [status, notes, free] = [h("span"), h("div"), h("p", { class: "soft free-pins" })];
  const showStatus = redrawn(status, (online) => h("span", { class: online ? "badge online" : "badge" }, online ? "Online" : "Offline"));
  const showNotes = redrawn(notes, (texts) => texts.map((text) => h("p", { class: "note" }, text)));
  const showFree = redrawn(free, (pins) =>
    pins.length ? ["Free pins: ", pins.map(([pin, level]) => [h("span", { class: level ? "pin" : "pin closed" }, `${pin} ${level ? "open" : "closed"}`), " "])] : [],
  );
  return {
    element: h(
      "section",
      { class: "panel node", "aria-label": name },
      h("div", { class: "node-head" }, h("h3", null, name), status, button("Pins", () => headerSheet(shell, name))),
      notes,
      h("div", { class: "inputs" }, tiles.map((tile) => tile.element)),
      free,
    ),
    update(node) {
      const faults = inputNames.filter((input) => node.inputs[input].fault).map((input) => `${input}: ${node.inputs[input].fault}`);
      showStatus(node.online);
      showNotes([
        ...(node.online ? [] : ["This Pi is not being heard. Check its power and Wi-Fi. Until then, its figures are scored by tap."]),
        ...(node.pending ? [`${plural(node.pending, "event")} still on the way from this Pi.`] : []),
        ...node.problems,
        ...faults,
      ]);
      showFree(Object.entries(node.pins));
      tiles.forEach((tile, n) => tile.update(node.inputs[inputNames[n]], node.ranges[inputNames[n]]));
    },
  };
}

function eventList(events) {
  if (!events.length) return h("p", { class: "soft" }, "Nothing yet. Trip a target, and what the referee made of it shows here.");
  const row = (event) =>
    h(
      "li",
      { class: `level-${event.kind}` },
      h("span", { class: "lamp" }, LEVELS[event.kind]),
      h("span", { class: "event-words" }, h("b", null, event.input), h("span", { class: "soft" }, ` on ${event.node}, ${event.when}`), h("br"), event.ruling),
    );
  return h("ol", { class: "events" }, events.map(row));
}

export function mount(root, shell) {
  const [notes, nodes, events] = [h("div"), h("div", { class: "columns" }), h("div")];
  let shown = FIRST_EVENTS;
  let layout = null;
  let cards = [];
  const more = button("Show earlier events", () => (shown = Infinity));
  const showEvents = redrawn(events, eventList);
  const showNotes = redrawn(notes, (texts) => texts.map((text) => h("p", { class: "panel notice" }, icon("warning"), text)));
  more.hidden = true;
  fill(
    root,
    h(
      "div",
      { class: "page-column" },
      heading("target", "Sensors", shell.paired && button("Teach wiring", () => shell.go("teach"), "primary")),
      notes,
      nodes,
      h("section", { class: "panel" }, h("h3", null, "Did that count?"), events, more),
    ),
  );

  const destroy = watchSensors(shell, (reading) => {
    const names = Object.entries(reading.nodes).map(([name, node]) => [name, Object.keys(node.inputs)]);
    if (JSON.stringify(names) !== layout) {
      layout = JSON.stringify(names);
      cards = names.map(([name, inputs]) => nodeCard(shell, name, inputs));
      fill(nodes, cards.map((card) => card.element));
    }
    cards.forEach((card, n) => card.update(reading.nodes[names[n][0]]));
    showNotes([
      ...(names.length ? [] : ["The table file lists no Pi, so everything is scored by tap."]),
      ...reading.strangers.map((name) => `A Pi called ${name} is talking, but the table file has no node of that name. Add it there, or start it under a name listed here.`),
      ...(reading.dropped ? [`${plural(reading.dropped, "message")} made no sense and did not count. The hub's log says why.`] : []),
    ]);
    showEvents(reading.events.slice(0, shown).map(({ ago_s, ...event }) => ({ ...event, when: ago(ago_s) })));
    more.hidden = reading.events.length <= shown;
  });
  return { destroy };
}
