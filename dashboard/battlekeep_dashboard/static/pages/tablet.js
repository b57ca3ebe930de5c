// The "This tablet" page: advice on sound, keeping the screen on, and the home screen.

import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { knowsVoiceIsLocal, saysNames } from "../app/voice.js";
import { button, heading } from "./parts.js";

const card = (picture, title, ...parts) => h("section", { class: "panel" }, h("h3", null, icon(picture), title), parts);

const steps = (ipad, android) => h("dl", null, h("dt", null, "iPad or iPhone"), h("dd", null, ipad), h("dt", null, "Android"), h("dd", null, android));

function namesSwitch(shell) {
  const box = h("input", { type: "checkbox", checked: saysNames(), onchange: () => shell.pref("sayNames", box.checked) });
  return [
    h("p", null, "This tablet's voice may send its words to its maker, so it says Red and Blue in place of names."),
    h("label", { class: "field" }, box, "Say the players' names"),
  ];
}

export function mount(root, shell) {
  fill(
    root,
    h(
      "div",
      { class: "page-column tablet-page" },
      heading("tablet", "This tablet"),
      h(
        "div",
        { class: "columns" },
        card(
          "sound",
          "Sound",
          h("p", null, "Battlekeep calls out each hit, so that you can keep your eyes on the castle. Sound starts at your first tap, and needs one more after the tablet has slept."),
          h("p", null, "On an older iPad the mute switch can silence the effects, even with the volume up. For quiet, tap the speaker at the top."),
          !knowsVoiceIsLocal() && namesSwitch(shell),
          button("Test the sound", () => shell.soundTest(), "primary", "sound"),
        ),
        card(
          "sun",
          "Keep the screen on",
          h("p", null, "Battlekeep tries to keep the screen on during a game, but a tablet can overrule it, above all when Battlekeep is opened from an iPad's home screen. If yours still sleeps:"),
          steps("Settings › Display & Brightness › Auto-Lock › Never. Switch off Low Power Mode.", "Settings › Display › Screen timeout › the longest."),
        ),
        card(
          "castle",
          "Fill the screen",
          h("p", null, "Put Battlekeep on the home screen. If it then only watches, tap Pair and type the short code."),
          steps("In Safari: Share › Add to Home Screen.", "In Chrome's menu: Add to Home screen."),
        ),
        card("eye", "Let others watch", h("p", null, "Open this address on a TV or a phone. It shows the game, and cannot change it."), h("p", { class: "address" }, location.origin)),
      ),
    ),
  );
}
