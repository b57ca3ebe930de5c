// The "This tablet" page: the table's language, and advice on sound, keeping the screen on, and the home screen.

import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { tr } from "../lib/language.js";
import { howToInstallVoice, knowsVoiceIsLocal, localVoice, saysNames } from "../app/voice.js";
import { languageChoice } from "./language-choice.js";
import { button, heading } from "./parts.js";

const card = (picture, title, ...parts) => h("section", { class: "panel" }, h("h3", null, icon(picture), title), parts);

const steps = (ipad, android) => h("dl", null, h("dt", null, tr("iPad or iPhone")), h("dd", null, ipad), h("dt", null, "Android"), h("dd", null, android));

function namesSwitch(shell) {
  const box = h("input", { type: "checkbox", checked: saysNames(), onchange: () => shell.pref("sayNames", box.checked) });
  return [
    h("p", null, tr("This tablet's voice may send its words to its maker, so it says Red and Blue in place of names.")),
    h("label", { class: "field" }, box, tr("Say the players' names")),
  ];
}

export function mount(root, shell) {
  fill(
    root,
    h(
      "div",
      { class: "page-column tablet-page" },
      heading("tablet", tr("This tablet")),
      h(
        "div",
        { class: "columns" },
        shell.paired &&
          card("globe", tr("Language"), h("p", null, tr("It changes on every screen of this table, and for the voice.")), languageChoice(shell)),
        card(
          "sound",
          tr("Sound"),
          h("p", null, tr("Battlekeep calls out each hit, so that you can keep your eyes on the castle. Sound starts at your first tap, and needs one more after the tablet has slept.")),
          h("p", null, tr("On an older iPad the mute switch can silence the effects, even with the volume up. For quiet, tap the speaker at the top.")),
          !localVoice() && h("p", null, howToInstallVoice()),
          !knowsVoiceIsLocal() && namesSwitch(shell),
          button(tr("Test the sound"), () => shell.soundTest(), "primary", "sound"),
        ),
        card(
          "sun",
          tr("Keep the screen on"),
          h("p", null, tr("Battlekeep tries to keep the screen on during a game, but a tablet can overrule it, above all when Battlekeep is opened from an iPad's home screen. If yours still sleeps:")),
          steps(tr("Settings › Display & Brightness › Auto-Lock › Never. Switch off Low Power Mode."), tr("Settings › Display › Screen timeout › the longest.")),
        ),
        card(
          "castle",
          tr("Fill the screen"),
          h("p", null, tr("Put Battlekeep on the home screen. If it then only watches, tap Pair and type the short code.")),
          steps(tr("In Safari: Share › Add to Home Screen."), tr("In Chrome's menu: Add to Home screen.")),
        ),
        card("eye", tr("Let others watch"), h("p", null, tr("Open this address on a TV or a phone. It shows the game, and cannot change it.")), h("p", { class: "address" }, location.origin)),
      ),
    ),
  );
}
