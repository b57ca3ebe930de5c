// The demo's page. It only ever moves the toy: whatever the scoreboard learns, it learns from the sensors.

import { get, request } from "/static/app/http.js";
import { redrawn } from "/static/lib/dom.js";
import { reloadsFor, shownName, tr } from "/static/lib/language.js";
import { ARMIES, ARMY_NAME, BUILT_IN, ENEMY, usePlayset } from "/static/playset/pieces.js";
import { createButtons } from "./buttons.js";
import { createGuide, standing } from "./guide.js";
import { createOscilloscope } from "./oscilloscope.js";
import { createToy } from "./toy.js";

const ROUTE = "/demo/playset";
const POLL_MS = 200;
const RETRY_MS = 1500;
// A tablet's screen, in CSS pixels. Beside the toy, the scoreboard is laid out at least this large and then shrunk.
const TABLET = { width: 960, height: 720 };

const byId = (id) => document.getElementById(id);
const guide = createGuide(byId("guide"));
// The toy is built when the first state says which playset it is.
let toy = null;
let playset = null;
const showButtons = createButtons(byId("moves"), play, (figure) => {
  guide.showPuttingBack(figure);
  toy.knockAndPutBack(figure);
});
const showOscilloscope = createOscilloscope(byId("scope"));
// The score in a few words, for narrow screens, on which the scoreboard is out of sight below the toy.
const showTally = redrawn(byId("tally"), (score) => `${score || tr("Scoreboard")} ↓`);
// Requests are numbered, so that a slow answer is not shown after a newer one.
let lastRequest = 0;
let lastShown = 0;

async function show(answer) {
  const number = (lastRequest += 1);
  const demo = await answer;
  if (number < lastShown || reloadsFor(demo.state)) return;
  lastShown = number;
  const { game } = demo.state;
  if (!toy) {
    playset = JSON.stringify(demo.state.playset);
    usePlayset(demo.state.playset);
    toy = createToy(byId("table"), play, guide.warn);
  }
  if (JSON.stringify(demo.state.playset) !== playset) return location.reload();
  // A game keeps the playset that it began with, which may no longer be the toy's.
  const isOnTheToy = () => (game.playset.built_in ? BUILT_IN : JSON.stringify(game.playset) === playset);
  const ofKind = (kind) => (game && game.kind === kind && isOnTheToy() ? game : null);
  const scene = { ...demo, game: ofKind("castle-combat"), practice: ofKind("target-practice") };
  toy.update(scene);
  showButtons(scene);
  showOscilloscope(demo.toy.signal);
  showTally(scene.game && ARMIES.map((army) => `${shownName(ARMY_NAME[army])} ${standing(scene.game, army).length}`).join(", "));
  return guide.update(scene, scene.game ? toy.ballsOnTheWay(scene.game, ENEMY[scene.game.turn]) : 0);
}

function play(move) {
  return show(request("POST", ROUTE, move)).then(
    () => guide.tried(move),
    (error) => guide.warn(error.message),
  );
}

function poll() {
  const again = (ms) => setTimeout(poll, ms);
  if (document.hidden) return again(POLL_MS);
  return show(get(ROUTE)).then(
    () => again(POLL_MS),
    (error) => {
      again(RETRY_MS);
      if (error.status === undefined) throw error;
      guide.warn(tr("The demo has stopped. Run “battlekeep demo” again to play on."));
    },
  );
}

function fit() {
  const frame = byId("tablet-screen");
  const beside = byId("scoreboard").offsetTop === byId("playset").offsetTop;
  const scale = beside ? Math.min(1, frame.clientWidth / TABLET.width, frame.clientHeight / TABLET.height) : 1;
  Object.assign(frame.firstChild.style, { width: `${100 / scale}%`, height: `${100 / scale}%`, transform: `scale(${scale})` });
}

window.addEventListener("resize", fit);
document.addEventListener("keydown", () => document.documentElement.classList.add("keyboard"));
document.addEventListener("mousedown", () => document.documentElement.classList.remove("keyboard"));
// The scoreboard makes no sound until it has been clicked, and the very first shot should be heard.
document.addEventListener("click", () => byId("tablet-screen").firstChild.contentDocument.documentElement.dispatchEvent(new Event("click")));
fit();
poll();
