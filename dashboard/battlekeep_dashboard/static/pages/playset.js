// The Playset page: shows the table's playset, and opens the editor to make or change a family's own.

import { DEFAULT_KIND } from "../app/load.js";
import { request } from "../app/http.js";
import { fill, h } from "../lib/dom.js";
import { shownName, tr } from "../lib/language.js";
import { armyPicture } from "../playset/picker.js";
import { ARMIES } from "../playset/pieces.js";
import { button, heading, isInPlay } from "./parts.js";
import { asPlayset, emptySide, hasNewPhotoUnderOldMarkers, newDraft } from "./playset-draft.js";
import { editor } from "./playset-editor.js";

export const styles = ["/static/playset/playset.css", "/static/pages/playset.css"];

const PICTURE = "/api/playset/picture";
const NO_FIGURES = {
  red: tr("The red side has no figures yet. Choose Red, and tap where they stand."),
  blue: tr("The blue side has no figures yet. Choose Blue, and tap where they stand."),
};

// These outlive the page, which is mounted afresh when the playset changes. So unsaved work also survives a visit to the game.
let draft = null;
let editedFrom = null; // The hub's `playset` and `picture` that the draft is a change of.
let saving = false;
let redraw = () => {};

function edit(next) {
  draft = next;
  redraw();
}

function confirm(shell, { title, text, no, yes }, onYes, onNo = () => {}) {
  const answer = (words, style, then) => button(words, () => sheet.close() && then(), style);
  const sheet = shell.sheet(title, h("p", null, text), h("div", { class: "row" }, answer(no, "primary", onNo), answer(yes, "red", onYes)));
}

const savedIn = ({ playset, picture }) => ({ playset, picture });

function askToReplace(shell, theirs) {
  const title = tr("The playset was changed on another screen");
  const text = tr("That happened while you were editing. Only one of the two can be kept.");
  confirm(shell, { title, text, no: tr("Keep theirs"), yes: tr("Replace it with mine") }, () => send(shell, theirs), () => edit(null));
}

/** Saves the draft, unless the hub has something other than the `expected` playset and picture. */
async function send(shell, expected) {
  const { photo } = draft;
  let figuresAreSaved = false;
  saving = true;
  redraw();
  try {
    // This screen's own state may be behind, as when it has just woken up.
    const found = savedIn(await shell.get("/api/state"));
    if (JSON.stringify(found) === JSON.stringify(expected)) {
      await shell.post("/api/table", { playset: asPlayset(draft) });
      figuresAreSaved = true;
      editedFrom = savedIn(await shell.get("/api/state"));
      if (!photo) await request("DELETE", PICTURE);
      else if (photo.jpeg) await request("PUT", PICTURE, photo.jpeg);
      draft = null;
    } else askToReplace(shell, found);
  } catch (error) {
    shell.toast(figuresAreSaved ? tr("The figures are saved, but not the photo. {reason}", { reason: error.message }) : error.message);
  }
  saving = false;
  redraw();
}

function save(shell) {
  if (emptySide(draft)) return shell.toast(NO_FIGURES[emptySide(draft)]);
  const goOn = () => send(shell, editedFrom);
  if (!hasNewPhotoUnderOldMarkers(draft, editedFrom.playset)) return goOn();
  const title = tr("Is each marker on its toy?");
  const text = tr("The photo is new, but no marker has moved. Each token shows what is under its marker, in a game in play too.");
  confirm(shell, { title, text, no: tr("Keep editing"), yes: tr("Save") }, goOn);
}

function cancel(shell, state) {
  if (JSON.stringify(draft) === JSON.stringify(newDraft(state))) return edit(null);
  confirm(shell, { title: tr("Drop your changes?"), text: tr("They have not been saved."), no: tr("Keep editing"), yes: tr("Drop them") }, () => edit(null));
}

function goBack(shell) {
  const text = tr("This deletes your playset and its photo. Your games stay in History.");
  confirm(shell, { title: tr("Go back to Castle Combat?"), text, no: tr("Keep our playset"), yes: tr("Delete it") }, () =>
    shell.post("/api/table", { playset: null }).then(() => request("DELETE", PICTURE)).catch((error) => shell.toast(error.message)),
  );
}

function overview(shell, state) {
  const { playset, game } = state;
  function open() {
    editedFrom = savedIn(state);
    edit(newDraft(state));
  }
  const step = (text, ...buttons) => h("div", { class: "panel" }, h("p", null, text), h("div", { class: "row" }, buttons));
  const play = isInPlay(game) ? tr("The game in play keeps the figures that it began with. A new game uses these.") : tr("A new game uses these figures.");
  const steps = playset.built_in
    ? [step(tr("Do you have other toys? Photograph your table, tap each figure, and play with those."), button(tr("Make your own"), open, "primary big", "camera"))]
    : [
        step(play, button(tr("New game"), () => shell.go(`new/${DEFAULT_KIND}`), "primary", "swords"), button(tr("Change the playset"), open)),
        step(
          tr("A figure with no sensor is scored by tap. To give him one, wire a switch to the Pi. Then pick him in Teach wiring, and knock him down."),
          button(tr("Teach wiring"), () => shell.go("teach"), "", "target"),
        ),
      ];
  const army = (side) => h("div", null, h("h3", null, shownName(playset.sides[side])), armyPicture(side).element);
  return [
    heading("camera", h("span", null, playset.name)),
    h("div", { class: "columns" }, steps),
    h("div", { class: "cc-picker playset-armies" }, ARMIES.map(army)),
    !playset.built_in && h("p", { class: "playset-back" }, button(tr("Back to Castle Combat"), () => goBack(shell), "", "bin")),
  ];
}

export function mount(root, shell) {
  let state = null;

  function content() {
    if (saving) return h("div", { class: "splash" }, h("p", { role: "status" }, tr("Saving your playset…")));
    if (!draft) return h("div", { class: "page-column" }, overview(shell, state));
    const tools = [button(tr("Cancel"), () => cancel(shell, state)), button(tr("Save"), () => save(shell), "green")];
    return h("div", { class: "page-column playset-page" }, heading("camera", tr("Playset"), tools), editor(draft, shell));
  }

  redraw = () => fill(root, content());
  return {
    update(game, next) {
      const isFirst = !state;
      state = next;
      if (isFirst) redraw();
    },
    destroy: () => (redraw = () => {}),
  };
}
