// Choosing the table's language. Each is shown in its own name, so that whoever reads it can find it.

import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { LANGUAGE } from "../lib/language.js";
import { loading } from "./parts.js";

/** Every screen loads itself again when the hub's state has the new language. */
function languageButton(shell, { code, name }) {
  const onclick = () => shell.post("/api/table", { language: code }).catch((error) => shell.toast(error.message));
  const isChosen = code === LANGUAGE;
  return h("button", { type: "button", class: isChosen ? "btn primary" : "btn", lang: code, "aria-pressed": String(isChosen), onclick }, icon("globe"), h("span", null, name));
}

function buttonsFor(shell, isWanted) {
  const row = h("div", { class: "row language-choice" });
  loading(row, shell.get("/api/languages"), ({ languages }) => fill(row, languages.filter(isWanted).map((one) => languageButton(shell, one))));
  return row;
}

export const languageChoice = (shell) => buttonsFor(shell, () => true);

/** A button for this tablet's own language, if the hub has it and the table is in another. */
export function ownLanguageOffer(shell) {
  const own = navigator.language.split("-")[0];
  return own !== LANGUAGE && buttonsFor(shell, ({ code }) => code === own);
}
