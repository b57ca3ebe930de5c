// Pairing by the short code, and the page that a spectator gets in place of one that needs pairing.

import { fill, h } from "../lib/dom.js";
import { tr, trPlural } from "../lib/language.js";
import { button, withCommands } from "./parts.js";

const CODE_LENGTH = 6;

export function mount(root, shell) {
  const words = [h("h2", null, tr("This page is for paired screens")), h("p", null, tr("Anyone may watch the game, but the history and the sensors are private."))];
  fill(root, h("div", { class: "splash" }, words, button(tr("Pair this screen"), () => askForCode(shell), "primary big", "key")));
}

/** Asks for the hub's short code, and sends it as soon as its last digit is typed. */
export function askForCode(shell, { linkExpired = false } = {}) {
  const error = h("p", { class: "error", role: "alert" });
  const digits = () => input.value.replace(/\D/g, "");
  const input = h("input", {
    class: "pair-code",
    type: "tel",
    autocomplete: "off",
    autofocus: true,
    oninput: () => digits().length === CODE_LENGTH && send(),
  });
  let sending = false;

  async function send(event) {
    if (event) event.preventDefault();
    if (sending) return;
    // The hub allows only a few wrong codes a minute, so an incomplete code is not sent.
    if (digits().length !== CODE_LENGTH) {
      fill(error, trPlural("The code has {count} digit.", "The code has {count} digits.", CODE_LENGTH));
      return;
    }
    sending = true;
    try {
      await shell.pair(digits());
      if (!shell.paired) throw new Error(tr("The code is right, but this browser did not keep it. Allow cookies, then try again."));
      sheet.close();
      shell.toast(tr("Paired! This screen can keep the score."));
    } catch (refusal) {
      fill(error, withCommands(refusal.message));
      input.select();
    }
    sending = false;
  }

  const sheet = shell.sheet(
    linkExpired ? tr("That link has expired") : tr("Pair this screen"),
    h(
      "form",
      { onsubmit: send },
      linkExpired && h("p", null, tr("The hub has a new QR code and short code, so an old link or card no longer pairs.")),
      h("p", null, withCommands(tr("Anyone may watch. To keep the score or see the history, scan the hub's QR code or type its short code. On the hub, `battlekeep pair` shows both."))),
      h("label", { class: "field" }, tr("Short code"), input),
      error,
      h("button", { type: "submit", class: "btn big primary" }, tr("Pair")),
    ),
  );
}
