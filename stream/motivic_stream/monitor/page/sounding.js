// Which motives are sounding: from `begun` until they are abandoned, or their last note is over.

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
      const { id, channel, line, phase } = event;
      const key = `${id} ${channel} ${line}`;
      if (phase === "begun") this.#begun.set(key, id);
      else this.#begun.delete(key);
      const [onset, pitch] = event.notes.at(-1) ?? [];
      if (phase === "discovered" || phase === "completed") {
        const { notes } = score.between(onset, onset);
        const note = notes.find((each) => each.start === onset && each.pitch === pitch);
        if (note) this.#ending.push({ id, note });
      }
    }
    const sounds = ({ note }) => note.end === Infinity && note.next === Infinity;
    if (this.#ending.length) this.#ending = this.#ending.filter(sounds);
  }

  clear() {
    this.#begun.clear();
    this.#ending = [];
  }
}
