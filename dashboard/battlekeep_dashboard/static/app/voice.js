// Speaks calls one at a time, from our own queue, because the browser's queue cannot drop a single call.

import { LANGUAGE, shownName, tr } from "../lib/language.js";
import { shortName } from "../playset/pieces.js";
import { toast } from "./overlays.js";
import { pref } from "./prefs.js";

// A call that has waited this long is dropped: the players have moved on.
const STALE_MS = 5000;
// Safari sometimes never reports the end of an utterance, so one is cancelled after this long.
const LONGEST_MS = 8000;
// Safari finishes a cancel() later, and then also drops whatever it was asked to say in the meantime.
const AFTER_CANCEL_MS = 250;
// Apple lists its joke and robot voices first. Their names are translated, but their URIs are not.
const JOKE_URI = /^com\.apple\.(speech\.synthesis\.voice|eloquence)\./;
const LETTERS = "\\w\u00c0-\u024f";
const PLAIN_NAME = /^(Daniel|Samantha|Karen)/;

const speech = window.speechSynthesis;
let waiting = [];
let speaking = null;
let cancelTimer = null;
// For each player of the current game, `[name, what to say in its place]`.
let standIns = [];

// Chrome loads its voices only once it is asked for them.
if (speech) speech.getVoices();

/** A voice of the table's language on this device. A remote one would send the players' names to its maker. */
export function localVoice() {
  const voices = speech ? speech.getVoices().filter((voice) => voice.localService && voice.lang.toLowerCase().split(/[-_]/)[0] === LANGUAGE) : [];
  const own = voices.filter((voice) => voice.lang.replace("_", "-") === navigator.language);
  const ownFirst = [...own, ...voices];
  // Safari marks every voice as the default, so the mark counts only when a single voice has it.
  const defaults = own.filter((voice) => voice.default && !JOKE_URI.test(voice.voiceURI));
  if (defaults.length === 1) return defaults[0];
  return ownFirst.find((voice) => PLAIN_NAME.test(voice.name)) || ownFirst.find((voice) => !JOKE_URI.test(voice.voiceURI)) || ownFirst[0];
}

/** What a parent is told where there is no voice. */
export function howToInstallVoice() {
  const isApple = /iPad|iPhone|Macintosh/.test(navigator.userAgent);
  const how = isApple
    ? tr("Install one in Settings › Accessibility › Spoken Content › Voices, then reload this page.")
    : tr("Install one in the device's settings, under Text-to-speech, then reload this page.");
  return `${tr("This device has no voice for this language, so calls are not spoken.")} ${how}`;
}

/** Once for each language. An empty list proves nothing, since the browser may still be loading its voices. */
function tellIfNoVoice() {
  if (!speech || !speech.getVoices().length || localVoice() || pref("toldOfNoVoice") === LANGUAGE) return;
  pref("toldOfNoVoice", LANGUAGE);
  toast(howToInstallVoice(), "sound");
}

// Android calls every voice local, even one that speaks over the network, and an Android tablet may say that it is Linux.
// So only these systems are believed.
export const knowsVoiceIsLocal = () => /iPad|iPhone|Macintosh|Windows/.test(navigator.userAgent);

/** Whether typed names are spoken. A parent can switch them on, on the "This tablet" page. */
export const saysNames = () => knowsVoiceIsLocal() || pref("sayNames") === true;

/** Call this with each state's game, before anything is said about it. */
export function setPlayers(game) {
  const standIn = (id) => ({ red: "Red", blue: "Blue" })[id] || `Player ${id.slice(1)}`;
  standIns = Object.entries((game && game.players) || {})
    .map(([id, player]) => [player.name || player, shownName(standIn(id))])
    .filter(([name]) => !/^(red|blue|player \d+)$/i.test(name))
    // The page's own sentences cut a long name short.
    .flatMap(([name, instead]) => [[name, instead], [shortName(name), instead]]);
}

function withoutNames(text) {
  if (!standIns.length) return text;
  const names = new Map(standIns);
  const escaped = (name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  // The longest name comes first, so that Sam Lee is not taken for Sam. Whole words only, so that Al leaves "All" alone.
  const anyName = [...names.keys()].sort((a, b) => b.length - a.length).map(escaped).join("|");
  return text.replace(new RegExp(`(^|[^${LETTERS}])(${anyName})(?![${LETTERS}])`, "g"), (_, before, name) => before + names.get(name));
}

/** A name that an older release stored may hold marks of direction, which a voice could spell out. */
const spoken = (text) => (saysNames() ? text : withoutNames(text)).replace(/[\u202a-\u202e\u2066-\u2069]/g, "");

/** Stops the voice, and goes on to the next call after a short wait. */
function cancel() {
  if (speaking) finish();
  speech.cancel();
  clearTimeout(cancelTimer);
  cancelTimer = setTimeout(() => {
    cancelTimer = null;
    speakNext();
  }, AFTER_CANCEL_MS);
}

function finish() {
  clearTimeout(speaking.timer);
  speaking = null;
}

function speakNext() {
  waiting = waiting.filter((call) => Date.now() - call.queuedAt < STALE_MS);
  const voice = localVoice();
  if (speaking || cancelTimer || !waiting.length || !voice) return;
  const call = waiting.shift();
  const ended = () => {
    if (speaking !== call) return;
    finish();
    speakNext();
  };
  // Keep a reference, or the utterance may be garbage-collected before it reports its end.
  call.utterance = Object.assign(new SpeechSynthesisUtterance(call.words), { voice, lang: voice.lang, onend: ended, onerror: ended });
  call.timer = setTimeout(cancel, LONGEST_MS);
  speaking = call;
  speech.speak(call.utterance);
}

export function say(key, text) {
  tellIfNoVoice();
  waiting.push({ key, text, words: spoken(text), queuedAt: Date.now() });
  speakNext();
}

const freshCalls = () => [speaking, ...waiting].filter((call) => call && Date.now() - call.queuedAt < STALE_MS);
export const isSaying = (key) => freshCalls().some((call) => call.key === key);
export const isSayingText = (text) => freshCalls().some((call) => call.text === text);

/** Drops the calls with this key, even in mid-sentence. */
export function drop(key) {
  waiting = waiting.filter((call) => call.key !== key);
  if (speaking && speaking.key === key) cancel();
}

/** Drops every call whose key is not listed, even in mid-sentence. */
export function keepOnly(keys) {
  waiting = waiting.filter((call) => keys.includes(call.key));
  if (speaking && !keys.includes(speaking.key)) cancel();
}

/** Call this during a tap: iOS stays silent until the page has spoken once from a tap. */
export function unlockVoice() {
  if (!speech || speaking) return;
  cancel();
  speech.speak(Object.assign(new SpeechSynthesisUtterance(""), { voice: localVoice() || null, volume: 0 }));
}
