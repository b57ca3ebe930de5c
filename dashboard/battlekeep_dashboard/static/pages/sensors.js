// Every node and input, live, and what the referee made of the last events.

import { fill, h, redrawn } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { listed, tr, trContext, trPlural } from "../lib/language.js";
import { COLOURS, nameOf } from "../playset/pieces.js";
import { button, heading, withCommands } from "./parts.js";
import { ago, changeTable, watchSensors } from "./sensor-requests.js";
import { duration } from "./sensor-verdict.js";
import { BOARD_ADVICE, BOARD_IS_OFFLINE, BOARD_SENDS_NO_STATUS, mistakesPanel } from "./sensors-boards.js";
import { newsPanel } from "./sensors-news.js";
import { allInputs, inputTitle } from "./teach-logic.js";

export const styles = ["/static/pages/sensors.css"];

const LEVELS = {
  set: trContext("sensor lamp", "Set"),
  hit: trContext("sensor lamp", "Hit"),
  fault: trContext("sensor lamp", "Fault"),
  missing: trContext("sensor lamp", "Missing"),
  offline: trContext("sensor lamp", "Offline"),
  off: trContext("sensor lamp", "Off"),
  unbuilt: "",
};
const BUTTONS = { roll: tr("The Roll button"), miss: tr("The Miss button"), power: tr("The Power button") };
const SENSORS = { switch: trContext("kind of sensor", "switch"), tilt: trContext("kind of sensor", "tilt"), range: trContext("kind of sensor", "range") };
const ADVICE = {
  fault: tr("Check its wires. Its figures are scored by tap until it calms down."),
  missing: tr("The Pi is online, but does not report this input yet."),
  offline: tr("Its Pi is not being heard, so it is scored by tap."),
  off: tr("It is switched off, so its figures are scored by tap, on the battlefield."),
  unbuilt: tr("It is not built yet. It joins in by itself when it first reads set."),
};
const NOTHING_BUILT = tr("Nothing is built here yet, so these figures are scored by tap.");
const NOT_SET_AT_START = tr("It was not set at Start, or was overruled, so it is scored by tap until it reads set.");
const BY_TAP_MEANWHILE = tr("Until then, its figures are scored by tap.");
const FIRST_EVENTS = 8;

function purpose(input) {
  if (input.guards) return tr("Sees a hand among {owner}'s figures", { owner: COLOURS[input.guards] });
  if (input.weapon) return tr("Counts {owner}'s shots", { owner: COLOURS[input.weapon] });
  if (input.button) return BUTTONS[input.button];
  return listed(input.figures.map((figure) => nameOf(figure))) || tr("Stands for nothing yet");
}

/** An input that is not built reads hit or fault, as any empty pin does. That is nothing to warn of, so it is "unbuilt". */
const shownLevel = ({ built, level }) => (built || level === "off" ? level : "unbuilt");

/** What the switch has felt, in lines short enough for its tile. */
function pulseLines({ pulses }) {
  if (!pulses) return [];
  const { ignored, longest_ignored_ms: longest, briefest_hit_ms: briefest } = pulses;
  return [
    longest !== null && trPlural("{count} knock ignored", "{count} knocks ignored", ignored),
    longest !== null && tr("Longest: {time}", { time: duration(longest) }),
    briefest !== null && tr("Briefest hit: {time}", { time: duration(briefest) }),
  ].filter(Boolean);
}

function levelWord(input) {
  if (input.guards && input.level === "set") return trContext("sensor lamp", "Clear");
  return input.guards && input.level === "hit" ? trContext("sensor lamp", "Hand") : LEVELS[input.level];
}

/** Whether the players must tap this input's figures. False where the tile or its Pi's card already explains that. */
function isScoredByTap({ figures, level }, reading, game) {
  if (level === "offline" || level === "unbuilt") return false;
  if (level === "off") return figures.some((figure) => !allInputs(reading).some(({ spec }) => spec.enabled && spec.figures.includes(figure)));
  const byTap = (game && !["setup", "over"].includes(game.phase) && game.by_tap) || [];
  return figures.some((figure) => byTap.includes(figure));
}

const readHitAtStart = (input) => input.byTap && input.level === "hit";

function whyOffline(name, node) {
  if (node.external && !node.must_pair_again) return BOARD_IS_OFFLINE;
  const pairAgain = node.external
    ? tr("This board must be paired again: the passwords were reset, and it has not been heard since. On the hub, `battlekeep pair {node}` prints its new URL.", { node: name })
    : tr("This Pi must be paired again: the passwords were reset, and it has not been heard since. On the hub, `battlekeep pair {node}` prints its new URL.", { node: name });
  const remedy = node.must_pair_again ? pairAgain : tr("This Pi is not being heard. Check its power and Wi-Fi.");
  return `${remedy} ${BY_TAP_MEANWHILE}`;
}

const pinsInShort = ({ pin, wire }) => tr("GPIO{gpio}, header pin {pin}; ground on pin {ground}", { gpio: pin, pin: wire.header_pin, ground: wire.ground_pin });

const switchIsHitWhen = ({ set_level: level, hold_ms: ms }) => (level === "low" ? tr("open for {ms} ms", { ms }) : tr("closed for {ms} ms", { ms }));

const rangeIsHitWhen = ({ set_level: level, near_mm: mm }) =>
  level === "near" ? tr("nothing is nearer than {mm} mm", { mm }) : tr("something is nearer than {mm} mm", { mm });

function inputSheet(shell, node, name, input) {
  async function change(set) {
    if (await changeTable(shell, { node, input: name, set })) sheet.close();
  }
  const hasPin = !input.external && input.sensor !== "range";
  const unwired = hasPin && input.pin === undefined;
  const unbuilt = input.level === "unbuilt";
  const canCheck = hasPin && input.enabled && input.figures.length > 0;
  const advice = (input.external && BOARD_ADVICE[input.level]) || ADVICE[input.level];
  const facts = [
    [tr("Stands for"), purpose(input)],
    [input.external ? trContext("electronics", "Board") : "Pi", node],
    [trContext("noun", "Wire"), unbuilt && input.wire.header_pin ? pinsInShort(input) : input.wire.text],
  ];
  if (hasPin) facts.push([tr("Hit when"), switchIsHitWhen(input)]);
  else if (!input.external) facts.push([tr("Hit when"), rangeIsHitWhen(input)]);
  if (input.pulses) facts.push([tr("It has felt"), `${pulseLines(input).join(". ")}.`]);
  const sheet = shell.sheet(
    inputTitle(name),
    input.fault && !unbuilt && h("p", { class: "error" }, withCommands(input.fault)),
    readHitAtStart(input) && h("p", null, NOT_SET_AT_START),
    advice && h("p", null, advice),
    unbuilt && input.figures.length > 0 && h("p", null, BY_TAP_MEANWHILE),
    input.fault && unbuilt && h("details", { class: "folded" }, h("summary", null, tr("I have built it")), h("p", null, withCommands(input.fault))),
    h("dl", { class: "facts" }, facts.map(([term, text]) => [h("dt", null, term), h("dd", null, text)])),
    shell.paired &&
      h(
        "div",
        { class: "row" },
        canCheck && button(unbuilt ? tr("Build it") : tr("Check it"), () => shell.go(`sensor-check/${input.figures[0]}`), "primary"),
        input.enabled && button(tr("Switch off"), () => change({ enabled: false }), "red"),
        !input.enabled && !unwired && button(tr("Switch on"), () => change({ enabled: true }), "green"),
        // Turned round, an empty pin would read set, and so count as built.
        input.enabled && hasPin && !unbuilt && button(tr("It reads backwards"), () => change({ set_level: input.set_level === "low" ? "high" : "low" })),
        input.figures.length > 0 && hasPin && button(tr("Teach its wiring"), () => shell.go(`teach/${input.figures[0]}`)),
      ),
  );
}

function inputTile(shell, node, name) {
  let current;
  const element = h("button", { type: "button", onclick: () => inputSheet(shell, node, name, current) });
  const [lamp, detail, byTap, felt] = [h("span", { class: "lamp" }), h("small"), h("small", { class: "by-tap" }), h("span", { class: "felt" })];
  fill(element, lamp, h("span", { class: "input-words" }, h("b", null, inputTitle(name)), " ", detail, byTap), felt);
  // Only the words are redrawn. Replacing the button would lose a tap that had already begun.
  const [showLamp, showDetail, showByTap] = [lamp, detail, byTap].map((part) => redrawn(part, (text) => text));
  const showFelt = redrawn(felt, (lines) => lines.map((text) => h("small", null, ` ${text}`)));
  return {
    element,
    update(input, range) {
      current = input;
      element.className = `input level-${input.level}`;
      showLamp(`${levelWord(input)} `);
      showByTap(input.byTap && [" ", tr("Scored by tap")]);
      showFelt(pulseLines(input));
      if (input.level === "unbuilt") showDetail(tr("not built yet"));
      else if (input.external) showDetail(SENSORS[input.sensor]);
      else if (input.sensor !== "range") showDetail(input.pin === undefined ? tr("no pin") : `GPIO${input.pin}`);
      else if (range === undefined) showDetail(tr("range sensor"));
      else showDetail(range === null ? tr("nothing near") : `${range} mm`);
    },
  };
}

function headerSheet(shell, name) {
  // The query makes the browser fetch the picture again after a change of wiring.
  const src = (kind) => `/api/nodes/${encodeURIComponent(name)}/${kind}.svg?${Date.now()}`;
  const link = (kind, text) => h("a", { class: "btn", href: src(kind), target: "_blank", rel: "noopener" }, text);
  shell.sheet(
    tr("The pins of {node}", { node: name }),
    h("div", { class: "row" }, link("header", tr("Open it large")), link("cables", tr("Cables")), link("stripboard", tr("Stripboard")), link("labels", tr("Labels to print"))),
    h("img", { class: "header-picture", src: src("header"), alt: tr("The 40-pin header of {node}, with each input at its pin", { node: name }) }),
  );
}

const stillOnTheWay = (events, external) =>
  external
    ? trPlural("{count} event still on the way from this board.", "{count} events still on the way from this board.", events)
    : trPlural("{count} event still on the way from this Pi.", "{count} events still on the way from this Pi.", events);

function nodeCard(shell, name, inputNames, external) {
  const tiles = inputNames.map((input) => inputTile(shell, name, input));
  const [status, notes, free] = [h("span"), h("div"), h("p", { class: "soft free-pins" })];
  const showStatus = redrawn(status, ({ online, word }) => h("span", { class: online ? "badge online" : "badge" }, word));
  const nothingBuilt = h("p", { class: "soft", hidden: true }, NOTHING_BUILT);
  const showNotes = redrawn(notes, (texts) => texts.map((text) => h("p", { class: "note" }, withCommands(text))));
  const showFree = redrawn(free, (pins) =>
    pins.length ? [tr("Free pins:"), " ", pins.map(([pin, level]) => [h("span", { class: level ? "pin" : "pin closed" }, level ? tr("{pin} open", { pin }) : tr("{pin} closed", { pin })), " "])] : [],
  );
  return {
    element: h(
      "section",
      { class: "panel node", "aria-label": name },
      h("div", { class: "node-head" }, h("h3", null, name), status, !external && button(tr("Pins"), () => headerSheet(shell, name))),
      nothingBuilt,
      notes,
      h("div", { class: "inputs" }, tiles.map((tile) => tile.element)),
      free,
    ),
    update(node) {
      const built = inputNames.filter((input) => node.inputs[input].built);
      // A node with no inputs is there for its outputs, so it is missed when it is offline.
      const isUnbuilt = inputNames.length > 0 && built.length === 0;
      const faults = built.filter((input) => node.inputs[input].fault).map((input) => `${inputTitle(input)}: ${node.inputs[input].fault}`);
      nothingBuilt.hidden = !isUnbuilt;
      if (node.online) showStatus({ online: true, word: tr("Online") });
      else showStatus({ word: isUnbuilt ? tr("Not built yet") : tr("Offline") });
      showNotes([
        ...(node.online || (isUnbuilt && !node.must_pair_again) ? [] : [whyOffline(name, node)]),
        ...(external && node.online && !node.sends_status ? [BOARD_SENDS_NO_STATUS] : []),
        ...(node.pending ? [stillOnTheWay(node.pending, external)] : []),
        ...node.problems,
        ...faults,
      ]);
      showFree(Object.entries(node.pins));
      tiles.forEach((tile, n) => tile.update({ ...node.inputs[inputNames[n]], external }, node.ranges[inputNames[n]]));
    },
  };
}

function droppedNote({ dropped, mistakes }) {
  const counted = trPlural("{count} message made no sense and did not count.", "{count} messages made no sense and did not count.", dropped);
  return mistakes.length ? [counted, " ", tr("The reasons are below.")] : counted;
}

function eventList(events) {
  if (!events.length) return h("p", { class: "soft" }, tr("Nothing yet. Trip a target, and what the referee made of it shows here."));
  const row = (event) =>
    h(
      "li",
      { class: `level-${event.kind}` },
      h("span", { class: "lamp" }, LEVELS[event.kind]),
      h("span", { class: "event-words" }, h("b", null, inputTitle(event.input)), h("span", { class: "soft" }, " ", tr("on {node}, {when}", { node: event.node, when: event.when })), h("br"), event.ruling),
    );
  return h("ol", { class: "events" }, events.map(row));
}

export function mount(root, shell) {
  const [notes, nodes, events] = [h("div"), h("div", { class: "columns" }), h("div")];
  const news = newsPanel(shell);
  const mistakes = mistakesPanel();
  const teach = button(tr("Teach wiring"), () => shell.go("teach"));
  const check = button(tr("Check a switch"), () => shell.go("sensor-check"), "primary");
  let shown = FIRST_EVENTS;
  let layout = null;
  let cards = [];
  let game = null;
  const more = button(tr("Show earlier events"), () => (shown = Infinity));
  const showEvents = redrawn(events, eventList);
  const showNotes = redrawn(notes, (texts) => texts.map((text) => h("p", { class: "panel notice" }, icon("warning"), text)));
  more.hidden = true;
  fill(
    root,
    h(
      "div",
      { class: "page-column" },
      heading("target", tr("Sensors"), shell.paired && [check, teach]),
      notes,
      mistakes.element,
      nodes,
      news.element,
      h("section", { class: "panel" }, h("h3", null, tr("Did that count?")), events, more),
    ),
  );

  const destroy = watchSensors(shell, (reading) => {
    const names = Object.entries(reading.nodes).map(([name, node]) => [name, Object.keys(node.inputs), node.external]);
    if (JSON.stringify(names) !== layout) {
      layout = JSON.stringify(names);
      cards = names.map(([name, inputs, external]) => nodeCard(shell, name, inputs, external));
      check.hidden = teach.hidden = names.length > 0 && names.every(([, , external]) => external);
      fill(nodes, cards.map((card) => card.element));
    }
    for (const { spec } of allInputs(reading)) {
      spec.level = shownLevel(spec);
      spec.byTap = isScoredByTap(spec, reading, game);
    }
    cards.forEach((card, n) => card.update(reading.nodes[names[n][0]]));
    showNotes([
      ...(names.length ? [] : [tr("The table file lists no Pi, so everything is scored by tap.")]),
      ...reading.strangers.map((node) => tr("A Pi called {node} is talking, but the table file has no node of that name. Add it there, or start it under a name listed here.", { node })),
      ...(reading.dropped ? [droppedNote(reading)] : []),
    ]);
    mistakes.update(reading);
    news.update(reading);
    showEvents(reading.events.slice(0, shown).map(({ ago_s, ...event }) => ({ ...event, when: ago(ago_s) })));
    more.hidden = reading.events.length <= shown;
  });
  return { update: (latest) => (game = latest), destroy };
}
