// Which motives are sounding: from `begun` until they are abandoned, or their last note is over.

import { EARLY_SECONDS } from "./score.js";

export class Sounding {
  /** Motives' ids, by who has begun them. */
  #begun = new Map();
  /** Those that are complete, each with its last note. */
  #ending = [];

  get ids() {
    return [...this.#begun.values(), ...this.#ending.map(({ id }) => id)];
  }

  /** `score` has had the event already. */
  add(event, score) {
    if (event.type === "motive") {
      const { id, channel, line, phase, notes } = event;
      const key = `${id} ${channel} ${line}`;
      if (phase === "begun") this.#begun.set(key, id);
      else this.#begun.delete(key);
      const isComplete = phase === "discovered" || phase === "completed";
      if (isComplete && notes.length) this.#ending.push({ id, channel, last: notes.at(-1) });
    }
    const sounds = ({ channel, last }) => {
      const note = score.note(channel, last);
      if (!note) return Math.abs(event.t - last[0]) < EARLY_SECONDS;
      return note.end === Infinity && note.next === Infinity;
    };
    if (this.#ending.length) this.#ending = this.#ending.filter(sounds);
  }

  clear() {
    this.#begun.clear();
    this.#ending = [];
  }
}
