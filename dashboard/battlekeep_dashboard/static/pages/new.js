// The pictures of the ways to play, and the chosen game's own form.

import { fill, h } from "../lib/dom.js";
import { shieldTap } from "../lib/double-tap.js";
import { icon } from "../lib/icons.js";
import { tr } from "../lib/language.js";
import { DEFAULT_KIND, loadGame } from "../app/load.js";
import { confirmEnding } from "./confirm-ending.js";
import { isInPlay, loading, withCommands } from "./parts.js";
import { pictureChoice } from "./picture-choice.js";
import { wayOf, waysToPlay } from "./ways.js";

export const styles = ["/static/pages/new.css"];

const FIELDS_THEN_START = "input:not([type=radio]):not([type=checkbox]), select, [type=submit]";

/** A browser takes Enter in any field for Start. Here it moves on to the next field, and from the last to Start. */
function moveOnAtEnter(event) {
  const { target, currentTarget: form } = event;
  if (event.key !== "Enter" || event.isComposing || !target.matches("input, select")) return;
  event.preventDefault();
  for (const field of form.querySelectorAll(FIELDS_THEN_START)) {
    if (!(target.compareDocumentPosition(field) & Node.DOCUMENT_POSITION_FOLLOWING)) continue;
    // A field that is folded away does not take the focus.
    field.focus();
    if (document.activeElement === field) return;
  }
}

/** A double tap on a tick box, or on a part that folds away, would cancel itself. */
function shieldToggles({ target }) {
  const label = target.closest("label");
  if (target.closest("summary") || (label && label.querySelector("[type=checkbox]"))) shieldTap();
}

export function mount(root, shell, wanted) {
  const warning = h("p", { class: "new-warning", hidden: true }, icon("warning"), tr("The game you are playing is not finished. It will go to the history."));
  const error = h("p", { class: "new-error", role: "alert" });
  const host = h("div", { class: "new-form" });
  const button = h("button", { type: "submit", class: "btn big primary", disabled: true }, icon("swords"), h("span", null, tr("Start")));
  // Each game's `{box, read, playAs}`, kept so that what was typed outlives a look at another game.
  const forms = new Map();
  let chosen = null;
  let current = null;
  let question = null;
  let busy = false;

  async function attempt(work) {
    if (busy) return;
    busy = true;
    fill(error);
    try {
      await work();
    } catch (refusal) {
      fill(error, withCommands(refusal.message));
    }
    busy = false;
  }

  function start(event) {
    event.preventDefault();
    shieldTap();
    attempt(async () => {
      const { kind } = chosen;
      const setup = { kind, ...(await forms.get(kind).read()) };
      const begin = () => shell.newGame(setup);
      if (!isInPlay(current)) await begin();
      else question = confirmEnding(shell, current.kind, kind, () => attempt(begin));
    });
  }

  async function choose(way, table, knownPlayers) {
    const { kind, last, remembered } = way;
    chosen = way;
    button.disabled = true;
    fill(error);
    await loading(host, loadGame(kind, "new-game"), (module) => {
      if (way !== chosen) return;
      const box = forms.has(kind) ? forms.get(kind).box : h("div");
      fill(host, box);
      if (!forms.has(kind)) forms.set(kind, { box, ...module.form(box, shell, { last, remembered, table, knownPlayers }) });
      const { playAs } = forms.get(kind);
      if (playAs) playAs(way.options || {});
      button.disabled = false;
    });
  }

  loading(root, shell.get("/api/kinds"), ({ kinds, table, players }) => {
    const ways = waysToPlay(kinds).map((way) => ({ ...way, value: way }));
    const withId = (id) => ways.find((way) => way.id === id);
    const first = withId(wanted) || withId(current && wayOf(current)) || withId(DEFAULT_KIND);
    const onChoose = (way) => choose(way, table, players);
    const picker = h("div", { class: "ways" }, pictureChoice(shell, { label: tr("Which game?"), choices: ways, value: first.value, onChoose }).element);
    onChoose(first.value);
    fill(
      root,
      h(
        "form",
        { class: "new", novalidate: true, onsubmit: start, onkeydown: moveOnAtEnter, onclick: shieldToggles },
        h("div", { class: "new-scroll" }, h("div", { class: "page-column" }, h("h2", { class: "sr-only" }, tr("New game")), picker, host)),
        h("div", { class: "new-foot" }, h("div", { class: "new-notes" }, error, warning), button),
      ),
    );
  });

  return {
    update(game) {
      // The question was about one game. If another tablet has replaced that, a yes must not end the new one.
      if (question && (!game || game.id !== current.id)) {
        question.close();
        question = null;
      }
      current = game;
      warning.hidden = !isInPlay(game);
    },
  };
}
