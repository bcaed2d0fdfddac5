// Plays notes by Web Audio: a plucked tone for pitches, and noise or a thump for drums.

import { padOf } from "./pads.js";

/** Notes are scheduled this far ahead, which outlasts a hidden tab's slowed timers. */
const AHEAD_SECONDS = 1.5;
const REFILL_MILLISECONDS = 200;
const LEAD_SECONDS = 0.06;
const ATTACK_SECONDS = 0.006;
const RELEASE_SECONDS = 0.2;
/** By now a tone has died away, however long it is held. */
const LONGEST_SECONDS = 8;
const HARMONICS = [0, 1, 0.42, 0.2, 0.11, 0.05, 0.025];
const VOLUME = 0.22;
const USUAL_VELOCITY = 80;
/** For each kind of pad, a thump or a band of noise: its hertz, and the seconds of its decay. */
const DRUMS = {
  kick: { thump: true, frequency: 62, decay: 0.09 },
  tom: { thump: true, frequency: 130, decay: 0.11 },
  snare: { frequency: 1800, decay: 0.05 },
  "hi-hat": { frequency: 9000, decay: 0.03 },
  cymbal: { frequency: 7000, decay: 0.2 },
  other: { frequency: 3500, decay: 0.03 },
};

export class Sound {
  #context;
  #limiter;
  #wave;
  #noise;
  /** What the notes now playing go through; null when stopped. */
  #output = null;
  #timer;
  #from = 0;
  /** The context's time at 0 on the notes' clock. */
  #origin = 0;

  get playing() {
    return this.#output !== null;
  }

  /** Seconds on the notes' clock; once stopped, where it stopped. */
  get time() {
    if (!this.playing) return this.#from;
    return Math.max(this.#from, this.#context.currentTime - this.#origin);
  }

  /**
   * `notes` have a `start`, an `end` and a `pitch`, perhaps a `velocity` and `drum`, and are sorted
   * by start. `onEnd` is called when the last has ended, but not after `stop`.
   */
  play(notes, from = 0, onEnd) {
    this.stop();
    if (!this.#context) this.#open();
    this.#context.resume();
    this.#output = new GainNode(this.#context, { gain: VOLUME });
    this.#output.connect(this.#limiter);
    this.#from = from;
    this.#origin = this.#context.currentTime + LEAD_SECONDS - from;
    let [next, end] = [0, from];
    const refill = () => {
      const now = this.time;
      for (; next < notes.length && notes[next].start < now + AHEAD_SECONDS; next++) {
        const note = notes[next];
        const until = Math.min(note.end, note.start + LONGEST_SECONDS);
        if (note.start >= now || (!note.drum && until > now)) this.#strike(note, now, until);
        end = Math.max(end, until);
      }
      if (next < notes.length || now < end + RELEASE_SECONDS) return;
      this.stop();
      onEnd?.();
    };
    this.#timer = setInterval(refill, REFILL_MILLISECONDS);
    refill();
  }

  stop() {
    if (!this.playing) return;
    const output = this.#output;
    [this.#from, this.#output] = [this.time, null];
    clearInterval(this.#timer);
    // Cut off at once, it would click.
    output.gain.setTargetAtTime(0, this.#context.currentTime, ATTACK_SECONDS);
    setTimeout(() => output.disconnect(), REFILL_MILLISECONDS);
  }

  /** Not before the first `play`: a browser lets a page sound only after a click or a key. */
  #open() {
    const context = (this.#context = new AudioContext());
    this.#limiter = new DynamicsCompressorNode(context, { threshold: -12 });
    this.#limiter.connect(context.destination);
    this.#wave = new PeriodicWave(context, { imag: HARMONICS });
    this.#noise = new AudioBuffer({ length: context.sampleRate, sampleRate: context.sampleRate });
    const samples = this.#noise.getChannelData(0);
    samples.set(samples.map(() => 2 * Math.random() - 1));
  }

  /** A note that began before `now` comes in as far as it has died away. */
  #strike({ start, pitch, velocity = USUAL_VELOCITY, drum }, now, until) {
    const { source, filter, decay } = drum ? this.#drum(pitch) : this.#tone(pitch);
    const late = Math.max(0, now - start);
    const on = this.#origin + start + late;
    const off = Math.max(on + 2 * ATTACK_SECONDS, drum ? on + 4 * decay : this.#origin + until);
    const peak = (velocity / 127) ** 1.5 * Math.exp(-late / decay);
    const envelope = new GainNode(this.#context, { gain: 0 });
    envelope.gain.setValueAtTime(0, on).linearRampToValueAtTime(peak, on + ATTACK_SECONDS);
    envelope.gain.setTargetAtTime(0, on + ATTACK_SECONDS, decay);
    envelope.gain.setTargetAtTime(0, off, RELEASE_SECONDS / 5);
    (filter ? source.connect(filter) : source).connect(envelope).connect(this.#output);
    source.onended = () => envelope.disconnect();
    source.start(on);
    source.stop(off + RELEASE_SECONDS);
  }

  /** As on a piano, high notes die away sooner. */
  #tone(pitch) {
    const frequency = 440 * 2 ** ((pitch - 69) / 12);
    const source = new OscillatorNode(this.#context, { frequency, periodicWave: this.#wave });
    return { source, decay: 2 ** ((60 - pitch) / 30) };
  }

  #drum(pitch) {
    const context = this.#context;
    const { thump, frequency, decay } = DRUMS[padOf(pitch)];
    if (thump) return { source: new OscillatorNode(context, { frequency }), decay };
    const source = new AudioBufferSourceNode(context, { buffer: this.#noise, loop: true });
    const filter = new BiquadFilterNode(context, { type: "bandpass", frequency });
    return { source, filter, decay };
  }
}
