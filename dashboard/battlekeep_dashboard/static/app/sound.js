// The speaker: unlocking it, muting it, and playing a call.

import { playEffect } from "./effects.js";
import { pref } from "./prefs.js";
import * as voice from "./voice.js";

const Context = window.AudioContext || window.webkitAudioContext;
const TEST = "test";

export function speaker(shell) {
  let output = null;
  let unlocked = false;
  const ringing = new Map();

  // A screen that only watches is quiet until it is asked, or every phone in the room would speak.
  const muted = () => (pref("muted") === null ? !shell.paired : pref("muted"));

  function unlock() {
    if (muted()) return;
    if (!unlocked) voice.unlockVoice();
    unlocked = true;
    if (!Context) return;
    if (!output) {
      const context = new Context();
      output = context.createDynamicsCompressor();
      output.connect(context.destination);
    }
    if (output.context.state !== "running") output.context.resume();
  }

  // After sleep, iOS can leave a context that claims to run and is silent. The next tap makes a new one.
  function lock() {
    silence();
    if (output) output.context.close();
    output = null;
    unlocked = false;
  }

  function ring(key, sound) {
    if (!output || muted()) return;
    const channel = output.context.createGain();
    channel.connect(output);
    playEffect(sound, channel);
    ringing.set(key, channel);
  }

  // A stopped context would keep the effect, and play it at some later tap.
  const running = () => output && output.context.state === "running";

  function keepOnly(keys) {
    voice.keepOnly(keys);
    ringing.forEach((channel, key) => {
      if (keys.includes(key)) return;
      channel.disconnect();
      ringing.delete(key);
    });
  }

  const silence = () => keepOnly([]);

  function setMuted(value) {
    pref("muted", value);
    if (value) silence();
    else unlock();
  }

  for (const type of ["touchend", "click", "keydown"]) document.addEventListener(type, unlock, true);
  document.addEventListener("visibilitychange", () => document.hidden && lock());

  return {
    muted,
    setMuted,
    keepOnly: (keys) => keepOnly([...keys, TEST]),
    play(sound) {
      if (running() && !muted()) playEffect(sound, output);
    },
    announce(key, { sound, text }) {
      if (text) document.getElementById("said").textContent = text;
      if (running()) ring(key, sound);
      if (text && unlocked && !muted()) voice.say(key, text);
    },
    /** Returns what to tell someone who heard nothing. */
    test() {
      setMuted(false);
      ring(TEST, "hit");
      voice.say(TEST, "Battlekeep is ready for battle!");
      const advice = "Turn the volume up, and check the iPad's mute switch: on its side, or the bell in Control Centre.";
      return voice.localVoice() ? `No boom and no voice? ${advice}` : `No boom? ${advice} This device has no English voice, so calls are not spoken.`;
    },
  };
}
