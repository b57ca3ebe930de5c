// Menu › Switch off, and the screen that says when the plug may be pulled. This file is loaded early, because it
// could not be fetched once the hub had begun to stop.

import { keepAwake } from "../app/awake.js";
import { closeSheet } from "../app/overlays.js";
import { fill, h, redrawn, s } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { tr } from "../lib/language.js";

export const styles = ["/static/pages/switch-off.css"];

const COUNT_FROM = 5;
// How long to wait after the hub stops answering. The Pi still has other services to stop, and each may take 15 s.
const HALTS_WITHIN_S = 30;

const answer = (style, picture, words, onclick, autofocus) => h("button", { type: "button", class: `btn ${style}`, onclick, autofocus }, icon(picture), words);

function ask(shell) {
  const { boot } = shell.power;
  const sheet = shell.sheet(
    tr("Switch the table off?"),
    h("div", { class: "off-answers" }, answer("green", "play", tr("Keep playing"), () => sheet.close(), true), answer("red", "power", tr("Switch off"), () => countDown(shell, boot))),
    h("p", { class: "off-note" }, tr("Your game will be here next time.")),
  );
}

/** Closing the sheet, in any way, cancels it. */
function countDown(shell, boot) {
  const number = h("p", { class: "off-count", role: "timer" }, COUNT_FROM);
  const sheet = shell.sheet(tr("Switching off in…"), h("div", { class: "off-answers" }, number, answer("green", "play", tr("Keep playing"), () => sheet.close(), true)));
  let left = COUNT_FROM;
  let tickedAt = Date.now();
  const timer = setInterval(() => {
    // A tablet that slept through the count must not finish it when it wakes, perhaps in the next game.
    const slept = document.hidden || Date.now() - tickedAt > COUNT_FROM * 1000;
    const cancelled = slept || !document.contains(number);
    tickedAt = Date.now();
    left -= 1;
    fill(number, left);
    if (left > 0 && !cancelled) return;
    clearInterval(timer);
    sheet.close();
    if (!cancelled) shell.post("/api/power", { type: "off", boot }).catch((error) => shell.toast(error.message, "warning"));
  }, 1000);
}

/** A Pi with its green light, and its plug in the wall or pulled out. */
function drawing(pulled) {
  const box = (name, x, y, width, height, rx) => s("rect", { class: name, x, y, width, height, rx });
  const plugAt = pulled ? 232 : 292;
  return s(
    "svg",
    { class: `off-drawing ${pulled ? "pulled" : ""}`, viewBox: "0 0 380 150", "aria-hidden": "true" },
    s("path", { class: "off-cable", d: `M140 95C190 95 170 75 ${plugAt} 75` }),
    box("off-board", 10, 30, 136, 90, 10),
    s("path", { class: "off-pins", d: "M26 42h106M26 50h106" }),
    box("off-chip", 74, 68, 36, 36, 3),
    s("circle", { class: "off-light", cx: 40, cy: 92, r: 14 }),
    s("path", { class: "off-prongs", d: `M${plugAt + 48} 63h24m-24 24h24` }),
    box("off-plug", plugAt, 47, 50, 56, 12),
    box("off-wall", 342, 15, 30, 120, 6),
    pulled && s("path", { class: "off-arrow", d: "M310 26h-70m16-14-16 14 16 14" }),
  );
}

const tick = () => s("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, s("path", { d: "m4 13 5 6L20 6" }));

/** A child who cannot read goes by the sign, so it is green only if every Pi was told. */
function signFor({ pulled, doubt }) {
  if (!pulled) return { style: "", picture: icon("stop"), title: tr("Wait! Leave the plug in") };
  if (doubt) return { style: "ask", picture: icon("warning"), title: tr("Ask a grown-up to pull the plugs") };
  return { style: "go", picture: tick(), title: tr("Now you can pull the plug") };
}

/** Why a Pi may still be on, or null. */
function doubtAbout({ phase, not_told: notTold }, pulled) {
  if (notTold.length) {
    const nodes = notTold.reduce((one, other) => tr("{one} or {other}", { one, other }));
    return tr("No answer from {nodes}. If that Pi is on, shut it down before you pull its plug.", { nodes });
  }
  return pulled && phase !== "off" ? tr("This screen lost the hub before every Pi had answered. If a Pi is on, shut it down before you pull its plug.") : null;
}

function words({ pulled, doubt }) {
  const { style, picture, title } = signFor({ pulled, doubt });
  return [
    h("div", { class: `off-sign ${style}` }, picture),
    h("h2", null, title),
    drawing(pulled && !doubt),
    h("p", null, pulled ? tr("First see that the green light on each Pi has stopped blinking. Plug in again to play on.") : tr("The table is switching off. Your game is saved.")),
    doubt && h("p", { class: "off-warning" }, icon("warning"), h("span", null, doubt)),
  ];
}

let screen = null;

function openScreen(shell) {
  const body = h("div", { class: "off-words", role: "alert" });
  const seconds = h("span", { role: "timer" });
  const waiting = h("p", { class: "off-waiting" }, icon("hourglass"), seconds);
  const element = h("main", { class: "off-screen" }, body, waiting);
  const show = redrawn(body, words);
  let lostAt = null;
  let wasPulled = false;

  function update() {
    lostAt = shell.hubIsLost ? lostAt || Date.now() : null;
    const left = lostAt ? Math.ceil(HALTS_WITHIN_S - (Date.now() - lostAt) / 1000) : null;
    const pulled = left !== null && left <= 0;
    const now = { pulled, doubt: shell.power && doubtAbout(shell.power, pulled) };
    show(now);
    fill(seconds, !pulled && left);
    waiting.hidden = pulled;
    if (pulled && !wasPulled) {
      keepAwake(false);
      shell.say(signFor(now).title);
    }
    wasPulled = pulled;
  }

  const timer = setInterval(update, 500);
  closeSheet();
  document.body.append(element);
  document.body.classList.add("switched-off");
  shell.say(tr("Switching off. Leave the plug in."));
  return {
    update,
    close() {
      clearInterval(timer);
      element.remove();
      document.body.classList.remove("switched-off");
    },
  };
}

/** Call it when `shell.power` has changed. The screen stays until a hub says that the table is on. */
export function follow(shell) {
  shell.switchOffButton = shell.power && answer("off-entry", "power", tr("Switch off"), () => ask(shell));
  if (shell.power && shell.power.phase !== "on") {
    screen = screen || openScreen(shell);
    screen.update();
  } else if (screen) {
    screen.close();
    screen = null;
  }
}
