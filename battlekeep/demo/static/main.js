// The demo's page. It only ever moves the toy: whatever the scoreboard learns, it learns from the sensors.

import { get, request } from "/static/app/http.js";
import { ARMIES, COLOUR } from "/static/playset/pieces.js";
import { redrawn } from "/static/lib/dom.js";
import { createGuide, standing } from "./guide.js";
import { createMoves } from "./buttons.js";
import { createScope } from "./oscilloscope.js";
import { createTable } from "./toy.js";

const ROUTE = "/demo/playset";
const LOOK_EVERY_MS = 200;
const RETRY_MS = 1500;
// A tablet's screen, in CSS pixels. Beside the toy, the scoreboard is laid out at least this large and then shrunk.
const TABLET = { width: 960, height: 720 };

const byId = (id) => document.getElementById(id);
const guide = createGuide(byId("guide"));
const table = createTable(byId("table"), play);
const showMoves = createMoves(byId("moves"), play);
const showScope = createScope(byId("scope"));
// Where the scoreboard is out of sight below the toy.
const showTally = redrawn(byId("tally"), (score) => `${score || "Scoreboard"} ↓`);
let asked = 0;
let shown = 0;

async function show(answer) {
  const turn = (asked += 1);
  const demo = await answer;
  if (turn < shown) return;
  shown = turn;
  const { game } = demo.state;
  const scene = { ...demo, game: game && game.kind === "castle-combat" ? game : null };
  table.update(scene);
  showMoves(scene);
  showScope(demo.toy.signal);
  showTally(scene.game && ARMIES.map((army) => `${COLOUR[army]} ${standing(scene.game, army).length}`).join(", "));
  guide.update(scene);
}

function play(move) {
  return show(request("POST", ROUTE, move)).then(
    () => guide.tried(move),
    (error) => guide.warn(error.message),
  );
}

function look() {
  const again = (ms) => setTimeout(look, ms);
  if (document.hidden) return again(LOOK_EVERY_MS);
  return show(get(ROUTE)).then(
    () => again(LOOK_EVERY_MS),
    (error) => {
      again(RETRY_MS);
      if (error.status === undefined) throw error;
      guide.warn("The demo has stopped. Run “battlekeep demo” again to play on.");
    },
  );
}

function fit() {
  const glass = byId("glass");
  const beside = byId("scoreboard").offsetTop === byId("playset").offsetTop;
  const scale = beside ? Math.min(1, glass.clientWidth / TABLET.width, glass.clientHeight / TABLET.height) : 1;
  Object.assign(glass.firstChild.style, { width: `${100 / scale}%`, height: `${100 / scale}%`, transform: `scale(${scale})` });
}

window.addEventListener("resize", fit);
document.addEventListener("keydown", () => document.documentElement.classList.add("keyboard"));
document.addEventListener("mousedown", () => document.documentElement.classList.remove("keyboard"));
// The scoreboard makes no sound until it has been clicked, and the very first shot should be heard.
document.addEventListener("click", () => byId("glass").firstChild.contentDocument.dispatchEvent(new Event("click")));
fit();
look();
