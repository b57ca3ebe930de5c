// The speaker: unlocking it, muting it, and playing a call.

import { playEffect } from "./effects.js";
import { pref } from "./prefs.js";
import * as voice from "./voice.js";

const Context = window.AudioContext || window.webkitAudioContext;
// eslint-disable-next-line no-restricted-properties -- used only where it exists
const { audioSession } = navigator;
const TEST = "test";
const RESUME_MS = 1000;

export function speaker(shell) {
  let output = null;
  let tapped = false;
  let voiceAwake = false;
  let resumedAt = 0;
  const ringing = new Map();

  // A screen that only watches is quiet until it is asked, or every phone in the room would speak.
  const muted = () => (pref("muted") === null ? !shell.paired : pref("muted"));

  function openOutput() {
    if (!Context || muted()) return;
    // Safari's "playback" sounds with the mute switch on. Older Safari does so only once awake.js has played its film.
    if (audioSession) audioSession.type = "playback";
    if (!output) {
      const context = new Context();
      output = context.createDynamicsCompressor();
      output.connect(context.destination);
    }
    if (output.context.state === "running") return;
    output.context.resume();
    resumedAt = Date.now();
  }

  function unlock() {
    if (muted()) return;
    if (!voiceAwake) voice.unlockVoice();
    tapped = voiceAwake = true;
    openOutput();
  }

  // After sleep, iOS can leave a context that claims to run and is silent. So each waking gets a new one, which
  // starts by itself where the browser allows, and otherwise at the next tap.
  function sleepOrWake() {
    silence();
    if (output) output.context.close();
    output = null;
    voiceAwake = false;
    if (tapped && !document.hidden) openOutput();
    resumedAt = 0;
  }

  function ring(key, sound) {
    if (!running() || muted()) return;
    const channel = output.context.createGain();
    channel.connect(output);
    playEffect(sound, channel);
    ringing.set(key, channel);
  }

  // A stopped context would keep the effect, and play it at some later tap.
  const running = () => output && (output.context.state === "running" || Date.now() - resumedAt < RESUME_MS);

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

  for (const type of ["click", "keydown"]) document.addEventListener(type, unlock, true);
  // On iOS only a control makes a click, and any other tap just a touch.
  document.addEventListener("touchend", openOutput, true);
  document.addEventListener("visibilitychange", sleepOrWake);

  return {
    muted,
    setMuted,
    keepOnly: (keys) => keepOnly([...keys, TEST]),
    play(sound) {
      if (running() && !muted()) playEffect(sound, output);
    },
    announce(key, { sound, text }) {
      if (text) document.getElementById("said").textContent = text;
      ring(key, sound);
      if (text && tapped && !muted()) voice.say(key, text);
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
