// The table's sounds, made with Web Audio, so that there is nothing to download.

import { sound } from "./preferences.js";

/** @type {AudioContext | undefined} */
let context;

/**
 * Plays a source at once at `volume`, and lets it die away.
 * @param {AudioScheduledSourceNode} source
 * @param {AudioNode} output The source, or the last filter after it.
 * @param {{ delay: number, seconds: number, volume: number }} shape
 */
function strike(source, output, { delay, seconds, volume }) {
  const audio = source.context;
  const start = audio.currentTime + delay;
  const fader = new GainNode(audio, { gain: 0 });
  fader.gain.setValueAtTime(0, start);
  fader.gain.linearRampToValueAtTime(volume, start + 0.005);
  fader.gain.exponentialRampToValueAtTime(0.001, start + seconds);
  output.connect(fader).connect(audio.destination);
  source.start(start);
  source.stop(start + seconds);
}

/**
 * @param {number[]} frequencies
 * @param {number} gap Seconds from one note to the next.
 * @param {number} seconds
 * @param {number} volume
 * @returns {(audio: AudioContext) => void}
 */
const notes = (frequencies, gap, seconds, volume) => (audio) => {
  frequencies.forEach((frequency, index) => {
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    strike(tone, tone, { delay: index * gap, seconds, volume });
  });
};

/**
 * @param {number} frequency
 * @param {number} seconds
 * @returns {(audio: AudioContext) => void}
 */
const rustle = (frequency, seconds) => (audio) => {
  const buffer = audio.createBuffer(1, Math.ceil(audio.sampleRate * seconds), audio.sampleRate);
  buffer.copyToChannel(Float32Array.from({ length: buffer.length }, () => Math.random() * 2 - 1), 0);
  const noise = new AudioBufferSourceNode(audio, { buffer });
  strike(noise, noise.connect(new BiquadFilterNode(audio, { type: "bandpass", frequency })), { delay: 0, seconds, volume: 0.3 });
};

const SOUNDS = {
  card: rustle(2800, 0.11),
  sweep: rustle(1200, 0.35),
  chips: notes([2900, 3500, 3100], 0.045, 0.04, 0.1),
  win: notes([523, 659, 784], 0.09, 0.35, 0.16),
  natural: notes([523, 659, 784, 1047, 784, 1047, 1319], 0.085, 0.5, 0.16),
  turn: notes([880, 1175], 0.14, 0.6, 0.3),
  tick: notes([1400], 0, 0.05, 0.14),
};

/** Safari starts audio only during a press, so a page also calls this on each. Returns nothing while there is to be silence. */
export function wakeAudio() {
  // A browser allows no sound before the first press on the page.
  if (!sound.isOn() || !window.AudioContext || navigator.userActivation?.hasBeenActive === false) return undefined;
  context ??= new AudioContext();
  if (context.state !== "running") context.resume().catch(() => {}); // without a sound device, the game goes on in silence
  return context;
}

/** @param {keyof typeof SOUNDS} name */
export function play(name) {
  const audio = wakeAudio();
  if (audio?.state === "running") SOUNDS[name](audio); // or they would pile up, and all play when it resumes
}
