// Judges a switch by what its node measured while the builder sprang the target, and then thumped the table.

import { number } from "../lib/language.js";

// A hit must last this many times as long as a knock, or no hold_ms tells them apart reliably.
const MARGIN = 1.5;
// A briefer hold would count electrical noise.
const SHORTEST_HOLD_MS = 0.5;
// A longer hold would make the scoreboard feel slow.
const LONGEST_HOLD_MS = { switch: 200, tilt: 1000 };

export const NO_PULSES = { ignored: 0, longest_ignored_ms: null, briefest_hit_ms: null };

const twoDigits = (value) => Number(value.toPrecision(2));

/** Such as "3.2 ms" or "1.5 s". */
export const duration = (ms) => (ms < 1000 ? `${number(ms < 10 ? twoDigits(ms) : Math.round(ms))} ms` : `${number(twoDigits(ms / 1000))} s`);

/**
 * `before`, `sprung` and `thumped` are the input's `pulses` at the start, after the springs and after the thumps.
 * The node keeps only its longest ignored pulse and its briefest hit, and cannot know which was really a hit.
 * So a length belongs to the step in which it changed.
 *
 * Returns `{kind, hitMs, knockMs, holdMs}`. `kind` is "good", "lower" or "raise" (hold_ms, to `holdMs`), or "mount".
 * A length that is not known is null. Unless the switch is good, `hitMs` is an upper limit, and `knockMs` a lower one.
 */
export function verdict({ sensor, before, sprung, thumped, springMissed, thumpCounted }) {
  const changed = (key, from, to) => (to[key] === from[key] ? null : to[key]);
  const hitMs = springMissed ? sprung.longest_ignored_ms : changed("briefest_hit_ms", before, sprung);
  const knockMs = thumpCounted ? thumped.briefest_hit_ms : changed("longest_ignored_ms", sprung, thumped);
  if (!springMissed && !thumpCounted) return { kind: "good", hitMs, knockMs };

  const [hit, knock] = [hitMs || Infinity, knockMs || 0];
  const holdMs = twoDigits(knock ? Math.min(2 * knock, Math.sqrt(knock * hit)) : hit / 2);
  if (hit < MARGIN * knock || holdMs < SHORTEST_HOLD_MS || holdMs > LONGEST_HOLD_MS[sensor]) return { kind: "mount", hitMs, knockMs };
  return { kind: springMissed ? "lower" : "raise", hitMs, knockMs, holdMs };
}
