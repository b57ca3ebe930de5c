// Setting the table up: what is still unset, and the way out when a sensor is wrong about that.

import { fill, h, redrawn } from "../lib/dom.js";
import { shieldTap } from "../lib/double-tap.js";
import { tr, trContext, trPlural } from "../lib/language.js";
import { icon, portrait } from "./art.js";
import { ifPluggedIn, plug, pluggedIn, sameCable } from "./cables.js";
import { headingOf, namesOf } from "./pieces.js";
import { button, openChoices } from "./buttons.js";

const STATUS = {
  set: trContext("a target is ready", "Set"),
  hit: tr("Not set yet"),
  bypassed: tr("Scored by tap"),
  fault: tr("Its sensor is faulty: scored by tap"),
  missing: tr("Its Pi or board has no such sensor: scored by tap"),
  off: tr("Its sensor is switched off: scored by tap"),
  offline: tr("Its Pi or board is offline: scored by tap"),
};
const STATUS_SITTING_OUT = {
  ...STATUS,
  bypassed: tr("Sits out"),
  fault: tr("Its sensor is faulty: sits out"),
  missing: tr("Its Pi or board has no such sensor: sits out"),
  off: tr("Its sensor is switched off: sits out"),
  offline: tr("Its Pi or board is offline: sits out"),
};

/** The inputs that should read set: those with a figure who is still standing. */
const neededInputs = (game) => game.checklist.filter(({ figures }) => figures.some((name) => game.figures[name] && game.figures[name].standing));

/** The inputs that still read hit, so that a player must set their targets. */
export const unsetInputs = (game) => neededInputs(game).filter(({ level, bypassed }) => level === "hit" && !bypassed);
export const figuresOf = (inputs) => [].concat(...inputs.map(({ figures }) => figures));

/** What to say while some cables seem to be unplugged, or else null. `cable` is the one to picture. */
export function aboutCables(game) {
  const unset = unsetInputs(game);
  const cables = game.pulled_cables;
  if (cables.length === 0) return null;
  const others = unset.filter((input) => !cables.some((cable) => sameCable(cable, input)));
  const also = others.length > 0 ? ` ${tr("Also to set: {figures}.", { figures: namesOf(figuresOf(others), game.names) })}` : "";
  return { title: pluggedIn(cables), detail: ifPluggedIn(cables) + also, cable: cables[0], done: false, listed: true };
}

/** How far the set-up has got. `listed` is true if any sensor is online, so that there is a checklist to open. */
export function progress(game, nodes) {
  const inputs = neededInputs(game);
  const live = inputs.filter(({ level }) => level !== "offline");
  if (live.every(({ level }) => level === "off")) {
    return { title: tr("Stand both armies up, then start!"), detail: tr("No sensors are on, so you keep score by tapping whoever falls.") };
  }
  const unplugged = aboutCables(game);
  if (unplugged) return unplugged;
  const unset = unsetInputs(game);
  const ready = live.filter(({ level }) => level === "set");
  const offline = Object.keys(nodes).filter((name) => inputs.some(({ node, level }) => node === name && level === "offline"));
  const untrusted = live.filter((input) => !ready.includes(input) && !unset.includes(input));
  const byTap = figuresOf(untrusted).filter((figure) => game.by_tap.includes(figure));
  const detail = [
    unset.length > 0 && tr("Still to set: {figures}.", { figures: namesOf(figuresOf(unset), game.names) }),
    byTap.length > 0 && tr("By tap: {figures}.", { figures: namesOf(byTap, game.names) }),
    offline.length > 0 && tr("Offline, so scored by tap: {nodes}.", { nodes: offline.join(", ") }),
  ];
  return {
    title: ready.length === inputs.length ? tr("Everything is set!") : trPlural("{count} of {total} is set", "{count} of {total} are set", ready.length, { total: inputs.length }),
    detail: detail.filter(Boolean).join(" "),
    done: unset.length === 0,
    listed: true,
  };
}

/** tr("But it is set"): says which wire to look at, and scores the input's figures by tap until it is mended. */
export function openBypassSheet(shell, { node, input, figures }, names) {
  const wire = h("p", { class: "cc-wire" }, tr("Input {input} on {node}.", { input, node }));
  openChoices(shell, headingOf(figures, names), (act) => [
    h("p", null, tr("Then its switch or a wire is at fault. When you have a moment, look at:")),
    wire,
    h("p", null, tr("You can play now. Until the sensor reads set again, tap the figure when he falls.")),
    button({ key: "bypass", art: icon("tap"), text: tr("Score it by tap"), kind: "primary big", onclick: () => act({ type: "bypass", node, input }) }),
  ]);
  shell.get("/api/sensors").then(
    ({ nodes }) => {
      const found = nodes[node] && nodes[node].inputs[input];
      if (!found) return;
      const where = { input, node, wire: found.wire.text };
      fill(wire, nodes[node].external ? tr("Input {input} on the board named {node}: {wire}.", where) : tr("Input {input} on the Pi named {node}: {wire}.", where));
    },
    (error) => wire.append(" ", tr("Its pin could not be looked up: {reason}", { reason: error.message })),
  );
}

function row(shell, entry, { names, sitting_out: sittingOut = [] }) {
  const { node, input, figures, level, bypassed } = entry;
  const sitsOut = figures.some((figure) => sittingOut.includes(figure));
  const waiting = level === "hit" && !bypassed;
  const status = (sitsOut ? STATUS_SITTING_OUT : STATUS)[level === "hit" && bypassed ? "bypassed" : level];
  const onclick = () => openBypassSheet(shell, entry, names);
  return h(
    "li",
    { "data-input": input },
    portrait(figures[0]),
    h("div", null, h("strong", null, headingOf(figures, names)), h("span", null, status)),
    waiting && !sitsOut ? button({ key: `${node}/${input}`, text: tr("But it is set"), onclick }) : icon(level === "set" ? "yes" : waiting ? "unset" : sitsOut ? "rest" : "tap"),
  );
}

function cableRow(cable, onclick) {
  return h(
    "li",
    { "data-cable": cable.cable },
    plug(cable),
    h("div", null, h("strong", null, tr("The {cable} cable", { cable: cable.cable })), h("span", null, tr("It seems to be unplugged"))),
    button({ key: `${cable.node}/${cable.cable}/cable`, text: trContext("button: the cable is plugged in", "It is in"), onclick }),
  );
}

/** Every sensor, live, with one row for all those on a cable that seems to be unplugged. Those that were not set when it opened come first. */
export function openChecklist(shell, game) {
  const id = ({ node, input }) => `${node}/${input}`;
  const order = [...unsetInputs(game), ...game.checklist.filter(({ level }) => level !== "set"), ...game.checklist].map(id);
  let latest = game;
  const list = h("ul", { class: "cc-checklist", tabindex: "0", "aria-label": tr("Sensors") });
  const saidToBeIn = [];
  const listItsInputs = (cable) => () => {
    shieldTap();
    saidToBeIn.push(cable);
    refresh();
  };
  const show = redrawn(list, ({ inputs, cables }) =>
    inputs.map((entry) => {
      const cable = cables.find((open) => sameCable(open, entry));
      if (!cable) return row(shell, entry, latest);
      return inputs.find((first) => sameCable(cable, first)) === entry && cableRow(cable, listItsInputs(cable));
    }),
  );
  function refresh() {
    const inputs = neededInputs(latest).sort((a, b) => order.indexOf(id(a)) - order.indexOf(id(b)));
    const cables = latest.pulled_cables.filter((cable) => !saidToBeIn.some((said) => sameCable(said, cable)));
    show({ inputs, cables });
  }
  refresh();
  const { close } = shell.sheet(tr("Checklist"), list);
  function update(next) {
    latest = next;
    if (next.checklist.length > 0) refresh();
    else close();
  }
  return { close, update };
}
