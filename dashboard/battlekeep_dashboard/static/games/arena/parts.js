// The parts that the arena games build their stages and controls from.

import { dicePad, die } from "../../lib/dice.js";
import { fill, h } from "../../lib/dom.js";
import { shownName, tr, trContext } from "../../lib/language.js";
import { GOLD, drawing, figure, star } from "./figure.js";

export const range = (from, to) => Array.from({ length: to - from + 1 }, (_, n) => from + n);

/** The number in an id such as `p3` or `team-2`. */
export const numberOf = (id) => Number(id.replace(/\D/g, ""));

/** The class that gives everything inside it a player's or a team's colour. */
export const seat = (id) => `seat-${numberOf(id)}`;

export function button(label, onclick, look = "", picture = null) {
  if (picture) picture.setAttribute("aria-hidden", "true");
  return h("button", { type: "button", class: `btn ${look}`, "data-key": label, onclick }, picture, h("span", null, label));
}

/** A button that forgets a half-made action. */
export const back = (ui, look) => button(tr("Back"), () => ui.choose({}), look);

export const buttons = (...children) => h("div", { class: "arena-buttons" }, children);

/** A comic-book burst, for damage and the like. */
export const burst = (text) =>
  h("span", { class: "arena-burst" }, drawing("0 0 100 100", [[star(50, 50, 48, 11, 0.7), GOLD, 3]]), h("b", null, text));

/**
 * A fighter with a name plate. `effect` is "strikes" or "reels"; `bubble` and `blow` are shown on either side of the head.
 * With `pick` (`{label, tag, onclick}`) the whole of it is a button.
 */
export function fighter({ colour, look, name, detail, mood, effect, bubble, blow, active, pick }, ...plate) {
  const out = mood === "out";
  return h(
    "div",
    { class: ["arena-fighter", seat(colour), effect, out && "out", active && "active"].filter(Boolean).join(" ") },
    h(
      "div",
      { class: "arena-body" },
      h("div", { class: "arena-stance" }, figure(look, mood || (effect === "reels" ? "hurt" : "ready"))),
      bubble && h("span", { class: "arena-bubble" }, bubble),
      blow && burst(blow),
      out && h("span", { class: "arena-out" }, trContext("stamp on a beaten fighter", "Out")),
      pick && pick.tag && h("span", { class: "arena-tag", "aria-hidden": "true" }, pick.tag),
    ),
    h("div", { class: "arena-plate" }, h("b", { class: "arena-name" }, shownName(name)), detail && h("small", null, detail), plate),
    pick && h("button", { type: "button", class: "arena-pick", "aria-label": pick.label, "data-key": pick.label, onclick: pick.onclick }),
  );
}

/** All the players, up to eight, each as `draw(game, player, {active, pick})` gives him. Those `among` can be tapped, and `label(name)` says what that does. */
export function lineup(game, ui, draw, active, { among = [], label, tag, onPick } = {}) {
  const players = Object.keys(game.players);
  const pickOf = (player) =>
    ui.canAct && among.includes(player) && { label: label(game.players[player].name), tag, onclick: () => onPick(player) };
  return h(
    "div",
    { class: `arena-lineup of-${players.length}${players.length > 4 ? " crowd" : ""}` },
    players.map((player) => draw(game, player, { active: player === active, pick: pickOf(player) })),
  );
}

/** Two fighters face to face, with what is happening between them. */
export const duel = (left, right, ...between) =>
  h("div", { class: "arena-duel" }, left, h("div", { class: "arena-between" }, between), right);

export const versus = () => h("span", { class: "arena-versus", "aria-hidden": "true" }, trContext("versus", "VS"));

/** The two totals of a round, the higher one lit. */
export const scores = (totals) =>
  h(
    "p",
    { class: "arena-scores" },
    h("small", null, trContext("the round before this one", "Last round")),
    totals.map((total) => h("b", { class: total === Math.max(...totals) && total > Math.min(...totals) && "best" }, total)),
  );

export const heart = () => drawing("0 0 24 24", [["M12 21C3 14 2 11 2 8a5 5 0 0 1 10-1 5 5 0 0 1 10 1c0 3-1 6-10 13Z", "#ff6b5e", 1.5]]);

export function healthBar(health, most, low) {
  const level = h("i");
  level.style.width = `${Math.min(100, (100 * health) / most)}%`;
  return h(
    "div",
    { class: `arena-health${low ? " low" : ""}`, role: "img", "aria-label": tr("Health {health} of {most}", { health, most }) },
    heart(),
    h("b", null, health),
    h("span", null, level),
  );
}

/** The shell's dice pad, with pips on its keys, and with the `chosen` key held down. Its label is only spoken. */
export function facePad({ label, onPick, chosen = null }) {
  const pad = dicePad({ label, values: range(1, 6), onPick });
  pad.classList.add("arena-faces");
  pad.querySelectorAll(".dice-key").forEach((key, n) => {
    key.setAttribute("aria-label", n + 1);
    key.setAttribute("data-key", `${label} ${n + 1}`);
    if (chosen !== null) key.setAttribute("aria-pressed", String(chosen === n + 1));
    fill(key, die(n + 1));
  });
  return pad;
}

/** A player's own part of the controls. */
export const corner = (player, title, ...children) =>
  h("div", { class: `arena-corner ${seat(player)}` }, h("h3", null, title), children);

export const corners = (...children) => h("div", { class: "arena-corners" }, children);
