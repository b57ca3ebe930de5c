// Teach wiring: pick a target, trip it, and the table file learns which pin it is on.

import { fill, h, redrawn } from "../lib/dom.js";
import { tr } from "../lib/language.js";
import { figurePicker } from "../playset/picker.js";
import { FIGURES, isWalker, nameOf, thrownWith } from "../playset/pieces.js";
import { button, heading } from "./parts.js";
import { changeTable, watchSensors } from "./sensor-requests.js";
import { allInputs, inputTitle, pinLevels, tripWatcher, wiringChange } from "./teach-logic.js";

export const styles = ["/static/playset/playset.css", "/static/pages/sensors.css"];

// After the page opens or the wiring changes, a node's report takes a moment to catch up.
const SETTLE_MS = 1000;

const BUTTONS = { pause: tr("Pause the game"), cancel: tr("Cancel"), again: tr("Try again"), backwards: tr("It reads backwards") };
const READS = { set: tr("It reads set now."), hit: tr("It reads hit now."), fault: tr("It reads fault now.") };

const lostItsPin = (input, { enabled, pin }) =>
  enabled ? tr("{input} had that pin, and now has GPIO{gpio}: teach it too.", { input, gpio: pin }) : tr("{input} had that pin, and is now off: teach it too.", { input });

const pinName = ({ node, pin }) => tr("GPIO{gpio} on {node}", { gpio: pin, node });

export function mount(root, shell, wanted) {
  const taught = new Map();
  const picker = figurePicker({ onPick: pick });
  const guide = h("div", { class: "panel teach-guide", role: "status" });
  const draw = redrawn(guide, ({ title, text, action }) => [
    h("div", null, h("h3", null, title), h("p", null, text)),
    action && button(BUTTONS[action], ACTIONS[action], action === "pause" ? "primary" : ""),
  ]);
  let reading = null;
  let inPlay = false;
  let settlesAt = Date.now() + SETTLE_MS;
  // `step` is "pick", "wait", "listen", "save", "saved" or "several".
  let progress = { step: "pick" };

  const ACTIONS = {
    pause: () => shell.act({ type: "pause" }),
    cancel: () => pick(null),
    again: () => pick(progress.figure),
    backwards: () => save({ ...progress.found, high: !progress.found.high }),
  };

  function pick(figure) {
    progress = figure ? { step: "wait", figure } : { step: "pick" };
    picker.mark(figure ? thrownWith(figure) : []);
    advance();
  }

  async function save(found) {
    const { figure } = progress;
    const change = wiringChange(reading, figure, found);
    const oldOwner = allInputs(reading).find(({ node, name, spec }) => node === found.node && name !== change.input && spec.enabled && spec.pin === found.pin);
    const saving = (progress = { step: "save", figure });
    draw(instructions());
    const saved = await changeTable(shell, change);
    settlesAt = Date.now() + SETTLE_MS;
    if (saved) taught.set(`${found.node} ${found.pin}`, { figure, high: found.high });
    if (progress !== saving) return;
    if (saved) progress = { step: "saved", figure, found, input: change.input, displaced: oldOwner && oldOwner.name };
    else pick(null);
    advance();
  }

  function listen(levels) {
    const moved = progress.watch(levels);
    // Wait for one more reading before saving, in case a second switch was jogged with the first.
    if (!progress.tripped) progress.tripped = moved.length > 0;
    else if (moved.length === 1) save(moved[0]);
    else progress = { step: "several", figure: progress.figure, moved };
  }

  function advance() {
    const levels = reading ? pinLevels(reading) : new Map();
    const ready = !inPlay && levels.size > 0 && Date.now() >= settlesAt;
    if (progress.step === "listen" && !ready) progress = { step: "wait", figure: progress.figure };
    if (progress.step === "wait" && ready) progress = { step: "listen", figure: progress.figure, watch: tripWatcher(taught, progress.figure) };
    if (progress.step === "listen") listen(levels);
    draw(instructions());
  }

  function savedInstructions() {
    const { figure, found, input, displaced } = progress;
    const { inputs } = reading.nodes[found.node];
    const level = inputs[input] && Date.now() >= settlesAt && inputs[input].level;
    const other = displaced && inputs[displaced];
    const sentences = [
      found.high ? tr("Its switch is open while it is set.") : tr("Its switch is closed while it is set."),
      READS[level],
      other && other.pin !== found.pin && lostItsPin(inputTitle(displaced), other),
      tr("Set it again, then pick the next."),
    ];
    return { title: tr("Saved: {figure} is {pin}", { figure: nameOf(figure), pin: pinName(found) }), text: sentences.filter(Boolean).join(" "), action: "backwards" };
  }

  function instructions() {
    if (inPlay) return { title: tr("A game is on"), text: tr("A target that you trip now would be scored."), action: "pause" };
    if (reading && !Object.values(reading.nodes).some((node) => node.online && !node.external)) {
      return { title: tr("No Pi is online"), text: tr("Switch on the Pi that the switches are wired to. This page will notice.") };
    }
    const { step, figure } = progress;
    switch (step) {
      case "pick":
        return { title: tr("Set a target, then pick its soldier"), text: tr("Wire each switch between any free pin and ground. Stand a walker up before you pick him.") };
      case "listen":
        return {
          title: isWalker(figure) ? tr("Now tip over {figure}", { figure: nameOf(figure) }) : tr("Now trip the target of {figure}", { figure: nameOf(figure) }),
          text: tr("Leave it like that for a second. If its switch springs back, hold it. Nothing happens? Check its two wires."),
          action: "cancel",
        };
      case "several":
        return { title: tr("More than one switch moved"), text: tr("{pins}. Set them again, and trip only one.", { pins: progress.moved.map(pinName).join(", ") }), action: "again" };
      case "saved":
        return savedInstructions();
      default:
        return { title: tr("One moment…"), text: tr("Keep the target as it is.") };
    }
  }

  fill(root, h("div", { class: "teach" }, h("div", { class: "teach-top" }, heading("target", tr("Teach wiring"), button(tr("Done"), () => shell.go("sensors"))), guide), h("div", { class: "teach-picture" }, picker.element)));
  pick(FIGURES.includes(wanted) ? wanted : null);

  return {
    update(game) {
      inPlay = Boolean(game && game.can && game.can.pause);
      draw(instructions());
    },
    destroy: watchSensors(shell, (next) => {
      reading = next;
      advance();
    }),
  };
}
