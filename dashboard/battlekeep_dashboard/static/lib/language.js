// Words, numbers and dates in the table's language. It never changes while a page is open: the page is loaded again.

// The hub's /catalogue.js sets this before any module runs. An English page does not load it.
const { code, messages, formFor } = window.catalogue || { code: "en", messages: {} };

export const LANGUAGE = code;

// The tablet's own region is kept if it has the same language, so that a British date stays British.
const LOCALE = navigator.language.split("-")[0] === code ? navigator.language : code;
const PLACEHOLDER = /\{(\w+)\}/;

const formsOf = (key) => (Object.prototype.hasOwnProperty.call(messages, key) ? messages[key] : null);

/** With `places`, it has exactly that many decimals. */
export const number = (value, places) =>
  value.toLocaleString(LOCALE, { useGrouping: false, minimumFractionDigits: places, maximumFractionDigits: places });

/** `options` are those of `Date.toLocaleString`. */
export const date = (when, options) => new Date(when).toLocaleString(LOCALE, options);

/** A player's name as it is shown. Games store one who typed no name as "Red", "Blue" or "Player 2". */
export function shownName(name) {
  if (name === "Red") return trContext("player", "Red");
  if (name === "Blue") return trContext("player", "Blue");
  return /^Player \d+$/.test(name) ? tr("Player {number}", { number: name.slice(7) }) : name;
}

/** A translation may write `{Figure}` for `{figure}`, to begin a sentence with a capital letter. */
function shown(placeholder, values) {
  const value = values[placeholder.toLowerCase()];
  if (value === undefined) return `{${placeholder}}`;
  if (typeof value === "number") return Number.isInteger(value) ? String(value) : number(value);
  if (typeof value !== "string") return value;
  const words = shownName(value);
  return /^[A-Z]/.test(placeholder) ? words.charAt(0).toUpperCase() + words.slice(1) : words;
}

/** A string. If a value is an element, such as a bold word or a link, it is a list of children for `h` instead. */
function filled(message, values) {
  if (!values) return message;
  const parts = message.split(PLACEHOLDER).map((part, place) => (place % 2 ? shown(part, values) : part));
  return parts.some((part) => part && typeof part === "object") ? parts : parts.join("");
}

function translated(key, message, values) {
  const forms = formsOf(key);
  return filled(forms ? forms[0] : message, values);
}

/** The message in the table's language, with each `{placeholder}` filled from `values`. */
export const tr = (message, values) => translated(message, message, values);

/** For a short message that could mean several things. Only the translator sees `context`. */
export const trContext = (context, message, values) => translated(`${context}\u0004${message}`, message, values);

/** Either message may use `{count}`. */
export function trPlural(one, many, count, values) {
  const forms = formsOf(one);
  return filled(forms ? forms[formFor(count)] : count === 1 ? one : many, { count, ...values });
}

/** Such as "Ann, Ben and Cy". */
export function listed(items) {
  const words = items.map((item) => shownName(String(item)));
  const last = words.pop() || "";
  return words.length ? tr("{others} and {last}", { others: words.join(", "), last }) : last;
}

let isReloading = false;

/** Call this with each state. It returns true if the page is in another language, and is now loading again. */
export function reloadsFor(state) {
  if (state.language !== code && !isReloading) {
    isReloading = true;
    location.reload();
  }
  return isReloading;
}
