// The requests that the Sensors, Check a switch and Teach wiring pages share, and the words for a reading's age.

import { tr } from "../lib/language.js";

const POLL_MS = 250;

/** Calls `onReading` with /api/sensors about four times a second while the page is in sight. Returns `stop`. */
export function watchSensors(shell, onReading) {
  let timer;
  let stopped = false;

  async function poll() {
    // Each request makes the nodes report every pin for a while, so a hidden page sends none.
    // A failure is ignored here, because the "Lost the hub" banner reports it.
    const reading = document.hidden ? null : await shell.get("/api/sensors").catch(() => null);
    if (stopped) return;
    timer = setTimeout(poll, POLL_MS);
    if (reading) onReading(reading);
  }

  poll();
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}

export function ago(seconds) {
  if (seconds === null) return tr("time unknown");
  if (seconds < 2) return tr("just now");
  if (seconds < 60) return tr("{seconds} s ago", { seconds: Math.floor(seconds) });
  return seconds < 3600 ? tr("{minutes} min ago", { minutes: Math.floor(seconds / 60) }) : tr("{hours} h ago", { hours: Math.floor(seconds / 3600) });
}

/** The hub names an input as the table file does, "castle.gate". These pages call it "gate". */
const inPageWords = (message, { node, from = node }) => message.replace(new RegExp(`\\b(${node}|${from})\\.(?=\\w)`, "g"), "");

/** Resolves to whether the change to the table file was saved. */
export function changeTable(shell, change) {
  return shell.post("/api/table", change).then(
    () => true,
    (error) => {
      shell.toast(inPageWords(error.message, change));
      return false;
    },
  );
}
