// What a paired screen can change from the History page: names, and which games are kept or played on.

import { fill, h } from "../lib/dom.js";
import { tr } from "../lib/language.js";
import { button, isInPlay } from "./parts.js";

/** A sheet with one answer that acts. The sheet stays open, with the reason, if the hub refuses. */
function ask(shell, { title, words, yes, style, change, onDone }) {
  const error = h("p", { class: "history-error", role: "alert" });
  // With the same id, trying again after a lost answer cannot act twice.
  const id = `history-${crypto.getRandomValues(new Uint32Array(3)).join("-")}`;
  async function send() {
    try {
      await shell.post("/api/history", { ...change, id });
    } catch (refusal) {
      fill(error, refusal.message);
      return;
    }
    sheet.close();
    onDone();
  }
  const answers = h("div", { class: "row" }, button(tr("Cancel"), () => sheet.close()), button(yes, send, style));
  const sheet = shell.sheet(title, h("div", { class: "history-sheet" }, h("p", null, words), error, answers));
}

// Only for choosing the words of the question. The hub decides which names are the same.
const roughly = (name) => name.normalize("NFKC").toLowerCase().replace(/[^a-z0-9\u00c0-\u02af\u0370-\u1fff\u3040-\ud7ff]/g, "") || name;

function confirmRename(shell, from, to, others, onDone) {
  const change = { type: "rename", from, to };
  const wording = others.some((other) => roughly(other) === roughly(to))
    ? { title: tr("Is {name} the same player as {other}?", { name: from, other: to }), words: tr("Their games are added up under the name {name}. You can undo this.", { name: to }), yes: tr("Merge them"), style: "red" }
    : { title: tr("Rename {from} to {to}?", { from, to }), words: tr("The name changes in every game."), yes: tr("Rename"), style: "primary" };
  ask(shell, { ...wording, change, onDone });
}

function editPlayer(shell, name, everyone, onDone) {
  const others = everyone.filter((other) => other !== name);
  const input = h("input", { type: "text", maxlength: 40, autocomplete: "off", autocapitalize: "words", value: name });
  const renameTo = (to) => confirmRename(shell, name, to, others, onDone);
  function onsubmit(event) {
    event.preventDefault();
    const typed = input.value.trim();
    if (typed && typed !== name) renameTo(typed);
    else input.focus();
  }
  shell.sheet(
    name,
    h(
      "form",
      { class: "history-sheet", novalidate: true, onsubmit },
      h("label", { class: "field" }, tr("New name"), input),
      h("button", { type: "submit", class: "btn primary" }, tr("Rename")),
      others.length > 0 && [h("h3", null, tr("Or merge with")), h("div", { class: "row" }, others.map((other) => button(other, () => renameTo(other))))],
    ),
  );
}

/** The button that leads to renaming and merging. */
export function playersButton(shell, onDone) {
  function choose({ players }) {
    players.sort((a, b) => a.localeCompare(b));
    const choices = players.map((name) => button(name, () => editPlayer(shell, name, players, onDone)));
    shell.sheet(tr("Rename or merge a player"), h("div", { class: "history-sheet row" }, choices.length ? choices : h("p", null, tr("Nobody has played under a name yet."))));
  }
  return button(tr("Players"), () => shell.get("/api/players").then(choose, (error) => shell.toast(error.message)));
}

/** The button that takes back `rename`, which is the latest rename or merge, or null. */
export function undoButton(shell, rename, onDone) {
  const open = () =>
    ask(shell, {
      title: tr("Undo the last change of name?"),
      words: tr("{from} became {to}. Those games go back to {from}.", { from: rename.from, to: rename.to }),
      yes: tr("Undo it"),
      style: "primary",
      change: { type: "undo", target: rename.id },
      onDone,
    });
  return rename && button(tr("Undo rename"), open, "", "undo");
}

/** Reopen and Delete, for a game that is not the current one. `title` says who played it, and `current` is the state's game. */
export function gameButtons(shell, game, title, current) {
  if (current && current.id === game.id) return null;
  const reopen = () =>
    ask(shell, {
      title: tr("Play on with this game?"),
      words: [tr("Put the pieces back as the screen will show them."), isInPlay(current) && tr("The game you are playing now waits in the history.")].filter(Boolean).join(" "),
      yes: tr("Reopen it"),
      style: "green",
      change: { type: "reopen", game: game.id },
      onDone: () => shell.go("play"),
    });
  const remove = () =>
    ask(shell, {
      title: tr("Delete this game?"),
      words: tr("{result}. It leaves the history and the standings, and cannot be brought back.", { result: title }),
      yes: tr("Delete it"),
      style: "red",
      change: { type: "delete", game: game.id },
      onDone: () => shell.go("history"),
    });
  return [!["over", "unknown"].includes(game.phase) && button(tr("Reopen"), reopen, "green", "play"), button(tr("Delete"), remove, "", "bin")];
}
