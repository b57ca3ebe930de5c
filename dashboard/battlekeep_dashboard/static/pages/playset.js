// The Playset page: shows the table's playset, and opens the editor to make or change a family's own.

import { DEFAULT_KIND } from "../app/load.js";
import { request } from "../app/http.js";
import { fill, h } from "../lib/dom.js";
import { armyPicture } from "../playset/picker.js";
import { ARMIES } from "../playset/pieces.js";
import { button, heading, isInPlay } from "./parts.js";
import { asPlayset, emptySide, newDraft } from "./playset-draft.js";
import { editor } from "./playset-editor.js";

export const styles = ["/static/playset/playset.css", "/static/pages/playset.css"];

const PICTURE = "/api/playset/picture";
const NO_FIGURES = {
  red: "The red side has no figures yet. Choose Red, and tap where they stand.",
  blue: "The blue side has no figures yet. Choose Blue, and tap where they stand.",
};

// These outlive the page, which is mounted afresh when the playset changes. So unsaved work also survives a visit to the game.
let draft = null;
let saving = false;
let redraw = () => {};

function edit(next) {
  draft = next;
  redraw();
}

function confirm(shell, { title, text, no, yes }, act) {
  const answer = (words, style, then) => button(words, () => sheet.close() && then(), style);
  const sheet = shell.sheet(title, h("p", null, text), h("div", { class: "row" }, answer(no, "primary", () => {}), answer(yes, "red", act)));
}

async function save(shell) {
  if (emptySide(draft)) return shell.toast(NO_FIGURES[emptySide(draft)]);
  const { photo } = draft;
  let figuresAreSaved = false;
  saving = true;
  redraw();
  try {
    await shell.post("/api/table", { playset: asPlayset(draft) });
    figuresAreSaved = true;
    if (!photo) await request("DELETE", PICTURE);
    else if (photo.jpeg) await request("PUT", PICTURE, photo.jpeg);
    draft = null;
  } catch (error) {
    shell.toast(figuresAreSaved ? `The figures are saved, but not the photo. ${error.message}` : error.message);
  }
  saving = false;
  redraw();
}

function cancel(shell, state) {
  if (JSON.stringify(draft) === JSON.stringify(newDraft(state))) return edit(null);
  confirm(shell, { title: "Drop your changes?", text: "They have not been saved.", no: "Keep editing", yes: "Drop them" }, () => edit(null));
}

function goBack(shell) {
  const text = "This deletes your playset and its photo. Your games stay in History.";
  confirm(shell, { title: "Go back to Castle Combat?", text, no: "Keep our playset", yes: "Delete it" }, () =>
    shell.post("/api/table", { playset: null }).then(() => request("DELETE", PICTURE)).catch((error) => shell.toast(error.message)),
  );
}

function overview(shell, state) {
  const { playset, game } = state;
  const open = () => edit(newDraft(state));
  const step = (text, ...buttons) => h("div", { class: "panel" }, h("p", null, text), h("div", { class: "row" }, buttons));
  const play = isInPlay(game) ? "The game in play keeps the figures that it began with. A new game uses these." : "A new game uses these figures.";
  const steps = playset.built_in
    ? [step("Do you have other toys? Photograph your table, tap each figure, and play with those.", button("Make your own", open, "primary big", "camera"))]
    : [
        step(play, button("New game", () => shell.go(`new/${DEFAULT_KIND}`), "primary", "swords"), button("Change the playset", open)),
        step(
          "A figure with no sensor is scored by tap. To give him one, wire a switch to the Pi. Then pick him in Teach wiring, and knock him down.",
          button("Teach wiring", () => shell.go("teach"), "", "target"),
        ),
      ];
  const army = (side) => h("div", null, h("h3", null, playset.sides[side]), armyPicture(side).element);
  return [
    heading("camera", h("span", null, playset.name)),
    h("div", { class: "columns" }, steps),
    h("div", { class: "cc-picker playset-armies" }, ARMIES.map(army)),
    !playset.built_in && h("p", { class: "playset-back" }, button("Back to Castle Combat", () => goBack(shell), "", "bin")),
  ];
}

export function mount(root, shell) {
  let state = null;

  function content() {
    if (saving) return h("div", { class: "splash" }, h("p", { role: "status" }, "Saving your playset…"));
    if (!draft) return h("div", { class: "page-column" }, overview(shell, state));
    const tools = [button("Cancel", () => cancel(shell, state)), button("Save", () => save(shell), "green")];
    return h("div", { class: "page-column playset-page" }, heading("camera", "Playset", tools), editor(draft, shell));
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
