// Speaks calls one at a time, from a queue of its own: the browser's cannot drop a single call.

// A call that has waited this long is about something that the players have stopped looking at.
const STALE_MS = 5000;
// Safari sometimes never reports the end of an utterance.
const LONGEST_MS = 8000;

const speech = window.speechSynthesis;
let waiting = [];
let speaking = null;

// Chrome loads its voices only once it is asked for them.
if (speech) speech.getVoices();

/** An English voice on this device. A remote one would send the players' names to its maker. */
export function localVoice() {
  const voices = speech ? speech.getVoices().filter((voice) => voice.localService && /^en/i.test(voice.lang)) : [];
  const own = voices.filter((voice) => voice.lang.replace("_", "-") === navigator.language);
  // Apple lists its joke voices first.
  const plain = voices.find((voice) => /^(Daniel|Samantha|Karen)/.test(voice.name));
  return own.find((voice) => voice.default) || plain || own[0] || voices[0];
}

function finish() {
  clearTimeout(speaking.timer);
  speaking = null;
}

function speakNext() {
  waiting = waiting.filter((call) => Date.now() - call.since < STALE_MS);
  const voice = localVoice();
  if (speaking || !waiting.length || !voice) return;
  const call = waiting.shift();
  const ended = () => {
    if (speaking !== call) return;
    finish();
    speakNext();
  };
  // Held on the call, or it may be collected before it ends.
  call.utterance = Object.assign(new SpeechSynthesisUtterance(call.text), { voice, lang: voice.lang, onend: ended, onerror: ended });
  call.timer = setTimeout(() => {
    finish();
    speech.cancel();
    speakNext();
  }, LONGEST_MS);
  speaking = call;
  speech.speak(call.utterance);
}

export function say(key, text) {
  waiting.push({ key, text, since: Date.now() });
  speakNext();
}

/** Drops every call but these, even in mid-sentence. */
export function keepOnly(keys) {
  waiting = waiting.filter((call) => keys.includes(call.key));
  if (speaking && !keys.includes(speaking.key)) {
    finish();
    speech.cancel();
    speakNext();
  }
}

/** iOS speaks only after it has once been asked to from inside a tap. */
export function unlockVoice() {
  if (!speech || speaking) return;
  speech.cancel();
  speech.speak(Object.assign(new SpeechSynthesisUtterance(""), { voice: localVoice() || null, volume: 0 }));
}
