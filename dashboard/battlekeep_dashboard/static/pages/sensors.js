// Every node and input, live, and what the referee made of the last events.

import { fill, h, redrawn } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { nameOf } from "../playset/pieces.js";
import { button, heading, plural, withCommands } from "./parts.js";
import { ago, changeTable, watchSensors } from "./sensor-requests.js";
import { BOARD_ADVICE, BOARD_IS_OFFLINE, BOARD_SENDS_NO_STATUS, mistakesPanel } from "./sensors-boards.js";
import { newsPanel } from "./sensors-news.js";
import { allInputs } from "./teach-logic.js";

export const styles = ["/static/pages/sensors.css"];

const LEVELS = { set: "Set", hit: "Hit", fault: "Fault", missing: "Missing", offline: "Offline", off: "Off" };
const ADVICE = {
  fault: "Check its wires. Its figures are scored by tap until it calms down.",
  missing: "The Pi is online, but does not report this input yet.",
  offline: "Its Pi is not being heard, so it is scored by tap.",
  off: "It is switched off, so its figures are scored by tap, on the battlefield.",
};
const NOT_SET_AT_START = "It was not set at Start, or was overruled, so it is scored by tap until it reads set.";
const FIRST_EVENTS = 8;

const capital = (text) => text[0].toUpperCase() + text.slice(1);

function purpose(input) {
  if (input.guards) return `Sees a hand among ${capital(input.guards)}'s figures`;
  if (input.weapon) return `Counts ${capital(input.weapon)}'s shots`;
  if (input.button) return `The ${capital(input.button)} button`;
  return input.figures.map((figure) => nameOf(figure)).join(" and ") || "Stands for nothing yet";
}

function levelWord(input) {
  if (input.guards && input.level === "set") return "Clear";
  return input.guards && input.level === "hit" ? "Hand" : LEVELS[input.level];
}

/** Whether the players must tap this input's figures. A Pi that is offline says that once, for all its inputs. */
function isScoredByTap({ figures, level }, reading, game) {
  if (level === "offline") return false;
  if (level === "off") return figures.some((figure) => !allInputs(reading).some(({ spec }) => spec.enabled && spec.figures.includes(figure)));
  const byTap = (game && !["setup", "over"].includes(game.phase) && game.by_tap) || [];
  return figures.some((figure) => byTap.includes(figure));
}

const readHitAtStart = (input) => input.byTap && input.level === "hit";

function whyOffline(name, node) {
  if (node.external && !node.must_pair_again) return BOARD_IS_OFFLINE;
  const remedy = node.must_pair_again
    ? `This ${node.external ? "board" : "Pi"} must be paired again: the passwords were reset, and it has not been heard since. On the hub, \`battlekeep pair ${name}\` prints its new URL.`
    : "This Pi is not being heard. Check its power and Wi-Fi.";
  return `${remedy} Until then, its figures are scored by tap.`;
}

function inputSheet(shell, node, name, input) {
  async function change(set) {
    if (await changeTable(shell, { node, input: name, set })) sheet.close();
  }
  const hasPin = !input.external && input.sensor !== "range";
  const unwired = hasPin && input.pin === undefined;
  const advice = (input.external && BOARD_ADVICE[input.level]) || ADVICE[input.level];
  const facts = [
    ["Stands for", purpose(input)],
    [input.external ? "Board" : "Pi", node],
    ["Wire", input.wire.text],
  ];
  if (hasPin) facts.push(["Hit when", `${input.set_level === "low" ? "open" : "closed"} for ${input.hold_ms} ms`]);
  else if (!input.external) facts.push(["Hit when", `${input.set_level === "near" ? "nothing" : "something"} is nearer than ${input.near_mm} mm`]);
  const sheet = shell.sheet(
    name,
    input.fault && h("p", { class: "error" }, withCommands(input.fault)),
    readHitAtStart(input) && h("p", null, NOT_SET_AT_START),
    advice && h("p", null, advice),
    h("dl", { class: "facts" }, facts.map(([term, text]) => [h("dt", null, term), h("dd", null, text)])),
    shell.paired &&
      h(
        "div",
        { class: "row" },
        input.enabled && button("Switch off", () => change({ enabled: false }), "red"),
        !input.enabled && !unwired && button("Switch on", () => change({ enabled: true }), "green"),
        input.enabled && hasPin && button("It reads backwards", () => change({ set_level: input.set_level === "low" ? "high" : "low" })),
        input.figures.length > 0 && hasPin && button("Teach its wiring", () => shell.go(`teach/${input.figures[0]}`)),
      ),
  );
}

function inputTile(shell, node, name) {
  let current;
  const element = h("button", { type: "button", onclick: () => inputSheet(shell, node, name, current) });
  const [lamp, detail, byTap] = [h("span", { class: "lamp" }), h("small"), h("small", { class: "by-tap" })];
  fill(element, lamp, h("span", { class: "input-words" }, h("b", null, name), " ", detail, byTap));
  // The tile itself stays, so that a reading which changes under a finger does not lose the tap.
  const [showLamp, showDetail, showByTap] = [lamp, detail, byTap].map((part) => redrawn(part, (text) => text));
  return {
    element,
    update(input, range) {
      current = input;
      element.className = `input level-${input.level}`;
      showLamp(`${levelWord(input)} `);
      showByTap(input.byTap && " Scored by tap");
      if (input.external) showDetail(input.sensor);
      else if (input.sensor !== "range") showDetail(input.pin === undefined ? "no pin" : `GPIO${input.pin}`);
      else if (range === undefined) showDetail("range sensor");
      else showDetail(range === null ? "nothing near" : `${range} mm`);
    },
  };
}

function headerSheet(shell, name) {
  // The query makes the browser fetch the picture again after a change of wiring.
  const src = (kind) => `/api/nodes/${encodeURIComponent(name)}/${kind}.svg?${Date.now()}`;
  const link = (kind, text) => h("a", { class: "btn", href: src(kind), target: "_blank", rel: "noopener" }, text);
  shell.sheet(
    `The pins of ${name}`,
    h("div", { class: "row" }, link("header", "Open it large"), link("cables", "Cables"), link("labels", "Labels to print")),
    h("img", { class: "header-picture", src: src("header"), alt: `The 40-pin header of ${name}, with each input at its pin` }),
  );
}

function nodeCard(shell, name, inputNames, external) {
  const tiles = inputNames.map((input) => inputTile(shell, name, input));
  const [status, notes, free] = [h("span"), h("div"), h("p", { class: "soft free-pins" })];
  const showStatus = redrawn(status, (online) => h("span", { class: online ? "badge online" : "badge" }, online ? "Online" : "Offline"));
  const showNotes = redrawn(notes, (texts) => texts.map((text) => h("p", { class: "note" }, withCommands(text))));
  const showFree = redrawn(free, (pins) =>
    pins.length ? ["Free pins: ", pins.map(([pin, level]) => [h("span", { class: level ? "pin" : "pin closed" }, `${pin} ${level ? "open" : "closed"}`), " "])] : [],
  );
  return {
    element: h(
      "section",
      { class: "panel node", "aria-label": name },
      h("div", { class: "node-head" }, h("h3", null, name), status, !external && button("Pins", () => headerSheet(shell, name))),
      notes,
      h("div", { class: "inputs" }, tiles.map((tile) => tile.element)),
      free,
    ),
    update(node) {
      const faults = inputNames.filter((input) => node.inputs[input].fault).map((input) => `${input}: ${node.inputs[input].fault}`);
      showStatus(node.online);
      showNotes([
        ...(node.online ? [] : [whyOffline(name, node)]),
        ...(external && node.online && !node.sends_status ? [BOARD_SENDS_NO_STATUS] : []),
        ...(node.pending ? [`${plural(node.pending, "event")} still on the way from this ${external ? "board" : "Pi"}.`] : []),
        ...node.problems,
        ...faults,
      ]);
      showFree(Object.entries(node.pins));
      tiles.forEach((tile, n) => tile.update({ ...node.inputs[inputNames[n]], external }, node.ranges[inputNames[n]]));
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
  const news = newsPanel(shell);
  const mistakes = mistakesPanel();
  const teach = button("Teach wiring", () => shell.go("teach"), "primary");
  let shown = FIRST_EVENTS;
  let layout = null;
  let cards = [];
  let game = null;
  const more = button("Show earlier events", () => (shown = Infinity));
  const showEvents = redrawn(events, eventList);
  const showNotes = redrawn(notes, (texts) => texts.map((text) => h("p", { class: "panel notice" }, icon("warning"), text)));
  more.hidden = true;
  fill(
    root,
    h(
      "div",
      { class: "page-column" },
      heading("target", "Sensors", shell.paired && teach),
      notes,
      mistakes.element,
      nodes,
      news.element,
      h("section", { class: "panel" }, h("h3", null, "Did that count?"), events, more),
    ),
  );

  const destroy = watchSensors(shell, (reading) => {
    const names = Object.entries(reading.nodes).map(([name, node]) => [name, Object.keys(node.inputs), node.external]);
    if (JSON.stringify(names) !== layout) {
      layout = JSON.stringify(names);
      cards = names.map(([name, inputs, external]) => nodeCard(shell, name, inputs, external));
      teach.hidden = names.length > 0 && names.every(([, , external]) => external);
      fill(nodes, cards.map((card) => card.element));
    }
    for (const { spec } of allInputs(reading)) spec.byTap = isScoredByTap(spec, reading, game);
    cards.forEach((card, n) => card.update(reading.nodes[names[n][0]]));
    showNotes([
      ...(names.length ? [] : ["The table file lists no Pi, so everything is scored by tap."]),
      ...reading.strangers.map((name) => `A Pi called ${name} is talking, but the table file has no node of that name. Add it there, or start it under a name listed here.`),
      ...(reading.dropped ? [`${plural(reading.dropped, "message")} made no sense and did not count.${reading.mistakes.length ? " The reasons are below." : ""}`] : []),
    ]);
    mistakes.update(reading);
    news.update(reading);
    showEvents(reading.events.slice(0, shown).map(({ ago_s, ...event }) => ({ ...event, when: ago(ago_s) })));
    more.hidden = reading.events.length <= shown;
  });
  return { update: (latest) => (game = latest), destroy };
}
