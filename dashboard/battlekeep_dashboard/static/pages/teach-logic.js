// The logic of the Teach wiring page: which pin a tripped switch is on, and the change to the table file that says so.

import { BUILT_IN, FIGURES, nameOf, targetOf, thrownWith } from "../playset/pieces.js";

/** Each pin that can be read now, as "node pin" → {node, pin, high}. An input's pin is read from its level. */
export function pinLevels(reading) {
  const levels = new Map();
  for (const [node, { online, external, pins, inputs }] of Object.entries(reading.nodes)) {
    if (!online || external) continue;
    const note = (pin, high) => levels.set(`${node} ${pin}`, { node, pin, high });
    for (const [pin, level] of Object.entries(pins)) note(Number(pin), level === 1);
    for (const { pin, level, set_level } of Object.values(inputs)) {
      if (pin !== undefined && (level === "set" || level === "hit")) note(pin, (set_level === "high") === (level === "set"));
    }
  }
  return levels;
}

/**
 * Returns a function to call with each new `pinLevels`. It returns the pins that have moved, each with its level at rest.
 *
 * `taught` holds the pins that were just taught, as "node pin" → {figure, high}, where `high` is the set level.
 * When one of those returns to its set level, the builder is only setting that target again, so the move is ignored.
 * A move of `figure`'s own pin always counts, so that a switch which was taught backwards can be taught again.
 */
export function tripWatcher(taught, figure) {
  const isSetAgain = (key, high) => taught.has(key) && taught.get(key).high === high && !thrownWith(figure).includes(taught.get(key).figure);
  const rest = new Map();
  const moved = new Map();
  return (levels) => {
    // Forget the pins of a Pi that is offline, since it may be rewired before it comes back.
    for (const key of rest.keys()) if (!levels.has(key)) rest.delete(key);
    levels.forEach((now, key) => {
      if (!rest.has(key) || isSetAgain(key, now.high)) rest.set(key, now);
      else if (rest.get(key).high !== now.high) moved.set(key, rest.get(key));
    });
    return Array.from(moved.values());
  };
}

/** What to call an input. One that was taught for a family's own figure has that figure's id, which means nothing to a parent. */
export const inputTitle = (name) => (!BUILT_IN && FIGURES.includes(name) ? nameOf(name) : name);

export function allInputs(reading) {
  return Object.entries(reading.nodes).flatMap(([node, { inputs }]) => Object.entries(inputs).map(([name, spec]) => ({ node, name, spec })));
}

/** The body of POST /api/table that puts `figure`'s switch on a pin, set at the level that it had at rest. */
export function wiringChange(reading, figure, { node, pin, high }) {
  const target = targetOf(figure);
  const usual = target || figure;
  const rank = (input) => 2 * (input.name === usual) + (input.node === node);
  const [old] = allInputs(reading)
    .filter(({ spec }) => spec.figures.includes(figure))
    .sort((a, b) => rank(b) - rank(a));
  const set = { pin, set_level: high ? "high" : null, enabled: null };
  const sensorFields = { sensor: target ? "switch" : "tilt", hold_ms: null, near_mm: null, xshut_pin: null };
  if (old) {
    return { node, input: old.name, set: old.spec.sensor === "range" ? { ...set, ...sensorFields } : set, ...(old.node === node ? {} : { from: old.node }) };
  }
  // The usual name may be in use for something else.
  let input = usual;
  for (let n = 2; input in reading.nodes[node].inputs; n += 1) input = `${usual}-${n}`;
  return { node, input, set: { ...set, ...sensorFields, figures: thrownWith(figure) } };
}
