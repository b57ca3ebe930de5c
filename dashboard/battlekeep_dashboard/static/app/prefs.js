// This tablet's preferences. Where the browser refuses storage, they last until the page closes.

const known = new Map();

/** Reads a preference, which is null if it was never set; with a value, sets it first. */
export function pref(key, value) {
  const name = `battlekeep.${key}`;
  if (value !== undefined) known.set(key, value);
  try {
    if (value !== undefined) localStorage.setItem(name, JSON.stringify(value));
    else if (!known.has(key)) known.set(key, JSON.parse(localStorage.getItem(name)));
  } catch {
    if (!known.has(key)) known.set(key, null);
  }
  return known.get(key);
}
