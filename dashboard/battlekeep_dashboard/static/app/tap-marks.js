// Pictures at the spot that was tapped, for players who cannot read: an hourglass while the tap is on its way,
// and a red sign if it did not count.

import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { tr } from "../lib/language.js";

const REFUSAL_MS = 2000;

let finger = null;

function noteFinger(event) {
  const { clientX, clientY } = event.changedTouches ? event.changedTouches[0] : event;
  finger = { x: clientX, y: clientY };
}

function noteFocus() {
  const box = document.activeElement.getBoundingClientRect();
  finger = { x: box.left + box.width / 2, y: box.top + box.height / 2 };
}

for (const type of ["touchend", "mouseup"]) document.addEventListener(type, noteFinger, true);
document.addEventListener("keydown", noteFocus, true);

/** Returns the mark for the tap that is being handled. It shows nothing until it is told to. */
export function tapMark() {
  const { x, y } = finger || { x: window.innerWidth / 2, y: window.innerHeight / 2 };
  let element = null;

  function clear() {
    if (element) element.remove();
  }

  function show(kind, picture, label) {
    clear();
    element = h("div", { class: `tap-mark ${kind}`, role: "img", "aria-label": label }, icon(picture));
    element.style.left = `${x}px`;
    element.style.top = `${y}px`;
    document.getElementById("tap-marks").append(element);
  }

  return {
    clear,
    waiting: () => show("waiting", "hourglass", tr("Your tap is on its way")),
    refused(picture) {
      show("refused", picture, tr("Your tap did not count"));
      setTimeout(clear, REFUSAL_MS);
    },
  };
}
