// Things of which there is one at a time, such as keys: each lasts until the next begins.

export class Timeline extends Map {
  #last;

  /** It corrects any that began as late or later. With nothing `about` it, it is a gap. */
  begin(start, about) {
    if (this.#last?.start >= start) {
      for (const since of this.keys()) if (since >= start) this.delete(since);
      this.#last = [...this.values()].at(-1);
    }
    if (this.#last?.end > start) this.#last.end = start;
    if (!about) return;
    this.#last = { ...about, start, end: Infinity };
    this.set(start, this.#last);
  }
}
