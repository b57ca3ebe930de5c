// The speaker: unlocking it, muting it, and playing a call.

import { tr } from "../lib/language.js";
import { playEffect } from "./effects.js";
import { pref } from "./prefs.js";
import * as voice from "./voice.js";

const Context = window.AudioContext || window.webkitAudioContext;
// eslint-disable-next-line no-restricted-properties -- used only where it exists
const { audioSession } = navigator;
const PROMPT = "prompt";
const TEST_CALL = "test";
const REFUSAL = "refusal";
const CHOICE = "choice";
const RESUME_MS = 1000;

export function speaker(shell) {
  let output = null;
  let tapped = false;
  let voiceUnlocked = false;
  let resumedAt = 0;
  const playingEffects = new Map();

  // An unpaired screen starts muted. Otherwise every phone in the room would speak.
  const muted = () => (pref("muted") === null ? !shell.paired : pref("muted"));

  function openOutput() {
    if (!Context || muted()) return;
    // This makes Safari play even with the mute switch on. Older Safari does that only after awake.js has played its film.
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
    if (!voiceUnlocked) voice.unlockVoice();
    tapped = voiceUnlocked = true;
    openOutput();
  }

  // After sleep, iOS can leave an AudioContext that says "running" but is silent. So a new one is made on each
  // waking. It starts by itself where the browser allows that, and otherwise at the next tap.
  function sleepOrWake() {
    silence();
    if (output) output.context.close();
    output = null;
    voiceUnlocked = false;
    if (tapped && !document.hidden) openOutput();
    resumedAt = 0;
  }

  function playCallEffect(key, sound) {
    if (!running() || muted()) return;
    const channel = output.context.createGain();
    channel.connect(output);
    playEffect(sound, channel);
    playingEffects.set(key, channel);
  }

  // An effect sent to a stopped context would be saved up, and played at some later tap.
  const running = () => output && (output.context.state === "running" || Date.now() - resumedAt < RESUME_MS);

  function keepOnly(keys) {
    voice.keepOnly(keys);
    playingEffects.forEach((channel, key) => {
      if (keys.includes(key)) return;
      channel.disconnect();
      playingEffects.delete(key);
    });
  }

  const silence = () => keepOnly([]);

  function setMuted(value) {
    pref("muted", value);
    if (value) silence();
    else unlock();
  }

  for (const type of ["click", "keydown"]) document.addEventListener(type, unlock, true);
  // On iOS, a tap on anything but a control fires touch events and no click.
  document.addEventListener("touchend", openOutput, true);
  document.addEventListener("visibilitychange", sleepOrWake);

  return {
    muted,
    setMuted,
    keepOnly: (keys) => keepOnly([...keys, PROMPT, TEST_CALL, REFUSAL, CHOICE]),
    play(sound) {
      if (running() && !muted()) playEffect(sound, output);
    },
    announce(key, { sound, text }) {
      if (text) document.getElementById("said").textContent = text;
      playCallEffect(key, sound);
      if (text && tapped && !muted()) voice.say(key, text);
    },
    /** Reads out what was tapped, in place of whatever is being said. */
    say(text) {
      voice.keepOnly([]);
      if (!muted()) voice.say(CHOICE, text);
    },
    /** Says why a tap did not count. Several refusals in a row are spoken once. */
    sayNo(text) {
      playCallEffect(REFUSAL, "no");
      if (tapped && !muted() && !voice.isSaying(REFUSAL)) voice.say(REFUSAL, text);
    },
    /** Says what the screen now asks of the players, after any calls. It replaces the last prompt. Pass null to stop that and say nothing. */
    prompt(text) {
      voice.drop(PROMPT);
      if (text && tapped && !muted() && !voice.isSayingText(text)) voice.say(PROMPT, text);
    },
    /** Plays a boom and speaks. Returns advice for someone who heard nothing. */
    test() {
      setMuted(false);
      playCallEffect(TEST_CALL, "hit");
      voice.say(TEST_CALL, tr("Battlekeep is ready for battle!"));
      const advice = tr("Turn the volume up, and check the iPad's mute switch: on its side, or the bell in Control Centre.");
      return voice.localVoice() ? tr("No boom and no voice? {advice}", { advice }) : `${tr("No boom? {advice}", { advice })} ${voice.howToInstallVoice()}`;
    },
  };
}
