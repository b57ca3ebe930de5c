// Check a switch: leads a builder through wiring one, springing it and thumping the table, and says whether it is good.
// #/sensor-check offers the figures, and #/sensor-check/<figure> checks that figure's switch.

import { fill, h, redrawn } from "../lib/dom.js";
import { tr } from "../lib/language.js";
import { figurePicker } from "../playset/picker.js";
import { FIGURES, isWalker } from "../playset/pieces.js";
import { button, heading, withCommands } from "./parts.js";
import * as say from "./sensor-check-words.js";
import { headerPicture, hitLamps, switchPicture, tablePicture } from "./sensor-pictures.js";
import { changeTable, watchSensors } from "./sensor-requests.js";
import { NO_PULSES, verdict } from "./sensor-verdict.js";
import { allInputs, pinLevels, tripWatcher, wiringChange } from "./teach-logic.js";

export const styles = ["/static/playset/playset.css", "/static/pages/sensors.css"];

const SPRINGS = 5;
// A node reports a pulse up to 0.6 s after the switch has come to rest. A step ends only after this long with no news.
const QUIET_MS = 1000;

/** The switches on a Pi's pins that stand for figures. */
const switches = (reading) => allInputs(reading).filter(({ spec }) => spec.enabled && spec.pin !== undefined && spec.figures.length > 0);

function nextToBuild(reading) {
  const next = switches(reading).find(({ node, spec }) => !spec.built && reading.nodes[node].online);
  return next && next.spec.figures[0];
}

function chooseFigure(root, shell) {
  const picker = figurePicker({ onPick: (figure) => shell.go(`sensor-check/${figure}`) });
  fill(root, h("div", { class: "panel" }, h("h3", null, tr("Choose the target")), h("p", null, tr("Tap the figure whose switch you want to wire or check. Those in gold are built."))), picker.element);
  return { destroy: watchSensors(shell, (reading) => picker.mark(switches(reading).flatMap(({ spec }) => (spec.built ? spec.figures : [])))) };
}

function checkSwitch(root, shell, figure) {
  let reading = null;
  let input = null;
  let inPlay = false;
  // "wire", "set", "reads-hit", "backwards", "spring", "felt-nothing", "thump" or "result".
  let step = "wire";
  // What to do once the switch has been quiet, or null.
  let whenQuiet = null;
  let lastNews = { text: "", at: 0 };
  // The id of the last event before this step, and the ids of this input's hits since.
  let lastEventId = 0;
  let hits = new Set();
  // Pins other than the switch's own that have moved since the builder said that it was set.
  let watchPins = null;
  let otherPins = [];
  // The argument of `verdict`, filled in step by step.
  let measured = {};

  const pulses = () => input.spec.pulses || NO_PULSES;

  function goTo(next) {
    step = next;
    whenQuiet = null;
    lastEventId = Math.max(0, ...reading.events.map(({ id }) => id));
    hits = new Set();
    otherPins = [];
    watchPins = tripWatcher(new Map(), figure);
    watchPins(pinLevels(reading));
  }

  function afterQuiet(run) {
    lastNews.at = Date.now();
    whenQuiet = run;
  }

  function beginSprings() {
    measured = { sensor: input.spec.sensor, before: pulses() };
    goTo("spring");
  }

  function endSprings(springMissed) {
    measured = { ...measured, springMissed, sprung: pulses() };
    goTo(springMissed && pulses().ignored === measured.before.ignored ? "felt-nothing" : "thump");
  }

  function endThumps() {
    measured = { ...measured, thumpCounted: hits.size > 0, thumped: pulses() };
    goTo("result");
  }

  const changeAndStartAgain = (change) => changeTable(shell, change).then((saved) => saved && goTo("set"));
  const setField = (set) => changeAndStartAgain({ node: input.node, input: input.name, set });

  const ACTIONS = {
    pause: () => shell.act({ type: "pause" }),
    teach: () => shell.go(`teach/${figure}`),
    another: () => shell.go("sensor-check"),
    next: () => shell.go(`sensor-check/${nextToBuild(reading)}`),
    wiring: () => goTo("wire"),
    wired: () => goTo("set"),
    again: () => goTo("set"),
    set: () => (input.spec.level === "set" ? afterQuiet(beginSprings) : goTo("reads-hit")),
    sprung: () => goTo("backwards"),
    reverse: () => setField({ set_level: input.spec.set_level === "low" ? "high" : "low" }),
    usePin: () => changeAndStartAgain(wiringChange(reading, figure, otherPins[0])),
    allCounted: () => afterQuiet(() => endSprings(false)),
    missed: () => afterQuiet(() => endSprings(true)),
    thumped: () => afterQuiet(endThumps),
    useSetting: () => setField({ hold_ms: verdict(measured).holdMs }),
  };

  /** Why the check cannot go on just now, as a screen. */
  function obstacle() {
    if (!reading.nodes[input.node].online) return say.offline(input);
    if (input.spec.fault) return say.fault(input);
    return inPlay ? say.gameIsOn() : null;
  }

  function follow() {
    // A node that restarts forgets what it has measured, so an interrupted check begins again.
    if (obstacle() && step !== "wire" && step !== "result") goTo("set");
    for (const event of reading.events) {
      if (event.id > lastEventId && event.node === input.node && event.input === input.name && event.kind === "hit") hits.add(event.id);
    }
    if (watchPins) otherPins = watchPins(pinLevels(reading)).filter(({ node, pin }) => node !== input.node || pin !== input.spec.pin);
    const text = JSON.stringify([input.spec.level, pulses(), hits.size]);
    if (text !== lastNews.text) lastNews = { text, at: Date.now() };
    if (whenQuiet && input.spec.level === "set" && Date.now() - lastNews.at >= QUIET_MS) whenQuiet();
  }

  function screen() {
    if (step === "wire") return say.wire(figure, input);
    if (step === "result") return say.result(figure, verdict(measured), nextToBuild(reading));
    if (obstacle()) return obstacle();
    if (whenQuiet) return say.waiting(figure, input);
    switch (step) {
      case "reads-hit":
        if (input.spec.level === "set") return say.readsSetNow();
        return otherPins.length === 1 ? say.otherPin(input, otherPins[0]) : say.readsHit(figure, input);
      case "backwards":
        return say.backwards();
      case "spring":
        return say.spring(figure, hits.size >= SPRINGS);
      case "felt-nothing":
        return otherPins.length === 1 ? say.otherPin(input, otherPins[0]) : say.feltNothing(figure);
      case "thump":
        return say.thump();
      default:
        return say.set(figure, input);
    }
  }

  function stepButton(name, isFirst) {
    const act = () => {
      ACTIONS[name]();
      draw();
    };
    return button(say.BUTTONS[name], act, isFirst && name !== "missed" ? "primary" : "");
  }

  const [pictures, guide] = [h("div", { class: "check-pictures" }), h("div", { class: "check-guide", role: "status" })];
  const showGuide = redrawn(guide, ({ title, texts, check, folded, buttons }) => [
    h("h3", null, title),
    texts.map((text) => h("p", null, withCommands(text))),
    check && h("ul", null, check.map((text) => h("li", null, text))),
    folded && h("details", { class: "folded" }, h("summary", null, folded.title), h("p", null, folded.text)),
    h("div", { class: "row" }, buttons.map((name, n) => stepButton(name, n === 0))),
  ]);
  const showPictures = redrawn(pictures, ({ wire, level, counted, thump, outcome }) => {
    if (wire) return [headerPicture(wire), !isWalker(figure) && switchPicture(wire)];
    return [
      tablePicture(figure, { down: level === "hit", thump }),
      outcome && h("p", { class: `check-outcome ${outcome}` }, outcome === "good" ? tr("Good") : tr("Not yet")),
      !outcome && ["set", "hit"].includes(level) && h("p", { class: "check-reads" }, level === "set" ? tr("It reads set.") : tr("It reads hit.")),
      counted !== null && hitLamps(counted, SPRINGS),
    ];
  });

  function draw() {
    showGuide(input ? screen() : say.noSwitch(figure));
    if (input && step === "wire") showPictures({ wire: input.spec.wire });
    else showPictures({ level: input && input.spec.level, counted: step === "spring" ? hits.size : null, thump: step === "thump", outcome: step === "result" && verdict(measured).kind });
  }

  return {
    update: (game) => (inPlay = Boolean(game && game.can && game.can.pause)),
    destroy: watchSensors(shell, (next) => {
      if (!reading) fill(root, h("div", { class: "panel check" }, pictures, guide));
      reading = next;
      input = switches(reading).find(({ spec }) => spec.figures.includes(figure));
      if (input) follow();
      draw();
    }),
  };
}

export function mount(root, shell, figure) {
  const body = h("div", { class: "check-body" });
  fill(root, h("div", { class: "page-column" }, heading("target", tr("Check a switch"), button(tr("Done"), () => shell.go("sensors"))), body));
  return FIGURES.includes(figure) ? checkSwitch(body, shell, figure) : chooseFigure(body, shell);
}
