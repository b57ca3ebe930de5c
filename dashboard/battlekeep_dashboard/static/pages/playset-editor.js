// The playset editor: a photo of the table, a tap for each figure, and names for those who want them.

import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { shownName, tr, trPlural } from "../lib/language.js";
import { ARMIES, COLOURS, ENEMY } from "../playset/pieces.js";
import { button } from "./parts.js";
import { addFigure, changeSide, figuresOn, freeName, isUnnamed, MAX_FIGURES_A_SIDE, toggleLeader } from "./playset-draft.js";
import { shrink } from "./playset-photo.js";
import { editorPicture } from "./playset-picture.js";

const MAX_NAME_LENGTH = 40;

function nameField(label, value, placeholder, onName) {
  const attrs = { type: "text", value, placeholder, maxlength: MAX_NAME_LENGTH, autocomplete: "off", oninput: ({ target }) => onName(target.value) };
  return h("label", { class: "field" }, label, h("input", attrs));
}

const toggle = (key, pressed, style, onclick, ...content) =>
  h("button", { type: "button", class: `btn ${style}`, "data-key": key, "aria-pressed": String(pressed), onclick }, content);

/** Returns the editor's element. It changes `draft` in place. */
export function editor(draft, shell) {
  let side = "red";
  let chosen = null;
  let zoomed = false;
  const picture = editorPicture(draft, {
    onAdd: (at) => hasRoom(side) && choose(addFigure(draft, side, at)),
    onChoose: choose,
  });
  const photoButtons = h("div", { class: "row" });
  const sideButtons = h("div", { class: "row playset-sides" });
  const figurePanel = h("div", { class: "panel playset-figure" });

  /** A click handler that makes a change, and then shows it. */
  const changing = (change) => () => {
    change();
    draw();
  };

  function choose(figure) {
    chosen = figure;
    draw();
  }

  function hasRoom(onSide) {
    const isFull = figuresOn(draft, onSide).length >= MAX_FIGURES_A_SIDE;
    if (isFull) shell.toast(trPlural("A side can have no more than {count} figure.", "A side can have no more than {count} figures.", MAX_FIGURES_A_SIDE));
    return !isFull;
  }

  function photoInput(capture) {
    async function onchange({ target }) {
      if (!target.files.length) return;
      try {
        draft.photo = await shrink(target.files[0]);
      } catch {
        shell.toast(tr("This browser cannot open that file. Choose a JPEG or PNG photo."));
      }
      // Choosing the same file again must count as a change.
      target.value = "";
      draw();
    }
    return h("input", { type: "file", accept: "image/*", capture, hidden: true, onchange });
  }
  const [camera, library] = [photoInput("environment"), photoInput(null)];

  function figureControls(figure) {
    const standIn = isUnnamed(figure) ? figure.name : freeName(draft, figure.side);
    function rename(name) {
      figure.name = name.trim() || standIn;
      picture.show(chosen, zoomed);
    }
    function remove() {
      draft.figures.splice(draft.figures.indexOf(figure), 1);
      choose(null);
    }
    return [
      nameField(tr("This figure's name"), isUnnamed(figure) ? "" : figure.name, standIn, rename),
      h(
        "div",
        { class: "row" },
        toggle("leader", figure.leader, "", changing(() => toggleLeader(draft, figure)), icon("crown"), h("span", null, tr("Leader"))),
        toggle("walker", figure.walks, "", changing(() => (figure.walks = !figure.walks)), icon("walk"), h("span", null, tr("Walker"))),
        button(tr("Change side"), changing(() => hasRoom(ENEMY[figure.side]) && changeSide(draft, figure))),
        button(tr("Remove"), remove, "", "bin"),
      ),
      h("p", { class: "soft" }, tr("A leader is the General of the rules. A walker moves along the path. Drag a marker to move it.")),
    ];
  }

  function draw() {
    picture.show(chosen, zoomed);
    fill(
      photoButtons,
      button(tr("Take a photo"), () => camera.click(), draft.photo ? "" : "primary", "camera"),
      button(tr("Choose a photo"), () => library.click()),
      draft.photo && button(tr("No photo"), changing(() => (draft.photo = null))),
      toggle("zoom", zoomed, "", changing(() => (zoomed = !zoomed)), tr("Zoom")),
    );
    const sideButton = (army) => toggle(army, army === side, army, changing(() => (side = army)), `${shownName(COLOURS[army])}: ${figuresOn(draft, army).length}`);
    fill(sideButtons, ARMIES.map(sideButton));
    fill(figurePanel, chosen ? figureControls(chosen) : h("p", { class: "soft" }, tr("Tap a marker to name that figure, or to make him a leader or a walker.")));
  }

  draw();
  return h(
    "div",
    { class: "playset-editor" },
    h("div", { class: "playset-table" }, photoButtons, picture.element, camera, library),
    h(
      "div",
      { class: "playset-controls" },
      h("div", { class: "panel" }, h("p", null, tr("Choose a side. Then tap each of its figures on the picture.")), sideButtons),
      figurePanel,
      h(
        "details",
        { class: "panel" },
        h("summary", null, tr("Name the playset and sides")),
        nameField(tr("The playset's name"), draft.name, tr("Our playset"), (name) => (draft.name = name)),
        nameField(tr("The red side's name"), draft.sides.red, shownName(COLOURS.red), (name) => (draft.sides.red = name)),
        nameField(tr("The blue side's name"), draft.sides.blue, shownName(COLOURS.blue), (name) => (draft.sides.blue = name)),
      ),
    ),
  );
}
