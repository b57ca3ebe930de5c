// Every sound effect, made from oscillators and noise. Times are in seconds from the effect's start.

const [G4, C5, E5, G5, A5, C6, E6, G6] = [392, 523, 659, 784, 880, 1047, 1319, 1568];

const EFFECTS = {
  roll({ noise, tone }) {
    [0, 0.06, 0.14, 0.19, 0.29, 0.41, 0.48].forEach((at, n) => {
      noise({ at, length: 0.04, from: 2200 + ((n * 700) % 1800), filter: "bandpass", gain: 0.7 - n * 0.05 });
      tone({ at, length: 0.04, from: 620 + ((n * 170) % 400), gain: 0.2 });
    });
  },
  step({ noise, tone }) {
    [0, 0.13].forEach((at, n) => {
      tone({ at, length: 0.09, from: 300 - n * 50, to: 110, gain: 0.5 });
      noise({ at, length: 0.05, from: 1400, gain: 0.3 });
    });
  },
  miss({ noise, tone }) {
    noise({ length: 0.4, attack: 0.12, from: 2600, to: 500, filter: "bandpass", gain: 0.7 });
    tone({ length: 0.4, attack: 0.05, from: 1300, to: 420, gain: 0.12 });
    tone({ at: 0.4, length: 0.12, from: 220, to: 90, gain: 0.4 });
  },
  hit({ noise, tone }) {
    noise({ length: 0.08, from: 2500, filter: "highpass", gain: 0.5 });
    noise({ length: 0.8, from: 2400, to: 120, gain: 1 });
    tone({ length: 0.5, from: 170, to: 40, gain: 0.8 });
    [0.22, 0.31, 0.44, 0.52].forEach((at) => noise({ at, length: 0.05, from: 3000 - at * 3000, filter: "bandpass", gain: 0.4 }));
  },
  general(kit) {
    EFFECTS.hit(kit);
    [G4, 370, 349, 330].forEach((pitch, n) => kit.horn(0.35 + n * 0.24, n === 3 ? 0.8 : 0.26, pitch));
  },
  question({ tone }) {
    tone({ length: 0.2, from: C5, wave: "triangle", gain: 0.5 });
    tone({ at: 0.18, length: 0.4, from: E5, to: A5, wave: "triangle", gain: 0.5 });
  },
  "roll-call"({ noise, tone }) {
    for (let beat = 0; beat < 24; beat += 1) noise({ at: beat * 0.06, length: 0.09, from: 900, filter: "bandpass", gain: 0.2 + beat * 0.015 });
    tone({ length: 1.5, attack: 1.2, from: 110, gain: 0.2 });
  },
  chime({ bell }) {
    bell(0, 0.5, C6, 0.25);
    bell(0.09, 0.8, G6, 0.25);
  },
  undo({ noise, tone }) {
    tone({ length: 0.28, attack: 0.15, from: A5, to: 260, wave: "triangle", gain: 0.4 });
    noise({ length: 0.26, attack: 0.2, from: 500, to: 3000, filter: "bandpass", gain: 0.25 });
  },
  no({ tone }) {
    [0, 0.18].forEach((at, n) => tone({ at, length: 0.16 + n * 0.1, from: 247 - n * 62, wave: "triangle", gain: 0.6 }));
  },
  win({ horn, noise, tone }) {
    [[0, 0.14, G4], [0.15, 0.14, C5], [0.3, 0.14, E5], [0.45, 0.36, G5], [0.82, 0.14, E5]].forEach((note) => horn(...note));
    [C5, E5, G5, C6].forEach((pitch) => horn(0.98, 1.3, pitch));
    [0, 0.45, 0.98].forEach((at) => tone({ at, length: 0.35, from: 130, to: 65, gain: 0.35 }));
    noise({ at: 0.98, length: 1.4, from: 6000, filter: "highpass", gain: 0.25 });
  },
  punch({ noise, tone }) {
    noise({ length: 0.08, attack: 0.06, from: 600, to: 2400, filter: "bandpass", gain: 0.3 });
    noise({ at: 0.07, length: 0.16, from: 2800, to: 300, gain: 0.4 });
    tone({ at: 0.07, length: 0.22, from: 210, to: 50, gain: 0.45 });
  },
  bell({ bell }) {
    [0, 0.24, 0.48].forEach((at) => bell(at, 1.1, A5, 0.3));
  },
  card({ noise }) {
    noise({ length: 0.14, attack: 0.09, from: 1800, to: 5200, filter: "bandpass", gain: 0.6 });
    noise({ at: 0.14, length: 0.04, from: 2200, filter: "highpass", gain: 0.25 });
  },
  heal({ tone }) {
    [C5, E5, G5, C6, E6].forEach((from, n) => tone({ at: n * 0.07, length: 0.5, attack: 0.03, from, gain: 0.25 }));
  },
};

export const SOUNDS = Object.keys(EFFECTS);

const noises = new WeakMap();

function whiteNoise(context) {
  if (!noises.has(context)) {
    const buffer = context.createBuffer(1, context.sampleRate * 2, context.sampleRate);
    const samples = buffer.getChannelData(0);
    samples.set(samples.map(() => Math.random() * 1.4 - 0.7));
    noises.set(context, buffer);
  }
  return noises.get(context);
}

/** Plays an effect into `output`. An unknown name plays nothing. */
export function playEffect(name, output) {
  const { context } = output;
  const now = context.currentTime;

  function run(source, last, pitch, { at = 0, length, attack = 0.004, sustain = 0, from, to = from, gain }) {
    const [start, end] = [now + at, now + at + length];
    const level = context.createGain();
    pitch.setValueAtTime(from, start);
    pitch.exponentialRampToValueAtTime(to, end);
    level.gain.setValueAtTime(0, start);
    level.gain.linearRampToValueAtTime(gain, start + attack);
    level.gain.setValueAtTime(gain, start + attack + sustain);
    level.gain.exponentialRampToValueAtTime(0.001, end);
    last.connect(level);
    level.connect(output);
    source.start(start);
    source.stop(end);
  }

  function tone(shape) {
    const source = Object.assign(context.createOscillator(), { type: shape.wave || "sine" });
    run(source, source, source.frequency, shape);
  }

  function noise(shape) {
    const source = Object.assign(context.createBufferSource(), { buffer: whiteNoise(context) });
    const filter = Object.assign(context.createBiquadFilter(), { type: shape.filter || "lowpass" });
    source.connect(filter);
    run(source, filter, filter.frequency, shape);
  }

  function horn(at, length, from) {
    const shape = { at, length, attack: 0.025, sustain: length * 0.55 };
    tone({ ...shape, from, wave: "sawtooth", gain: 0.08 });
    tone({ ...shape, from: from * 1.004, wave: "triangle", gain: 0.14 });
  }

  // A bell's overtones are not whole multiples, and the high ones die first.
  function bell(at, length, pitch, gain) {
    [1, 2.76, 5.4].forEach((ratio, n) => tone({ at, length: length / (n + 1), from: pitch * ratio, gain: gain / (n + 1) }));
  }

  if (SOUNDS.includes(name)) EFFECTS[name]({ tone, noise, horn, bell });
}
