// Folds events into what is drawn. Everything in it has a `start` and an `end`, in seconds.

export const LANES = 4;
export const MAX_CURVES = 8;
/** The shortest span, which has room for its motive's number. */
const LABEL_SECONDS = 0.55;
const MAX_LIVE_ITEMS = 5000;
const MAX_EARLIER = 16;
const MAX_EXPECTED = 500;

const noteKey = (channel, onset, pitch) => `${channel} ${onset} ${pitch}`;
const playerKey = ({ id, channel, line }) => `${id} ${channel} ${line}`;

export class Score {
  notes = new Map();
  marks = new Map();
  deltas = new Map();
  /** Occurrences of motives and ostinatos; one that is under way has `open` set. */
  spans = new Map();
  #underWay = new Map();
  #tunes = new Map();
  #serial = 0;

  add(event) {
    const { channel, line, onset, pitch } = event;
    switch (event.type) {
      case "note":
        this.#addNote(event);
        break;
      case "release": {
        const note = this.notes.get(noteKey(channel, onset, pitch));
        if (note) note.end = event.t;
        break;
      }
      case "deltas": {
        if (line !== 0) break;
        const delta = { start: onset, end: onset, channel, values: {}, thresholds: {} };
        for (const name of Object.keys(event.values).slice(0, MAX_CURVES)) {
          delta.values[name] = event.values[name];
          delta.thresholds[name] = event.thresholds[name];
        }
        this.deltas.set(this.#serial++, delta);
        break;
      }
      case "boundary":
        if (!line) this.mark(event.level, [onset, pitch], event.strength, channel);
        break;
      case "revision":
        for (const note of event.removed) this.marks.delete(`phrase ${note} ${channel}`);
        if (!line) for (const note of event.added) this.mark("phrase", note, 0.5, channel);
        break;
      case "motive":
        this.#addMotive(event);
        break;
      case "expectation": {
        const span = this.#underWay.get(playerKey(event));
        const expected = event.expected.slice(0, MAX_EXPECTED);
        if (span) Object.assign(span, { expected, end: event.end });
        break;
      }
      case "cycle":
        this.#addCycle(event);
        break;
    }
  }

  mark(level, note, strength, channel) {
    const mark = { start: note[0], end: note[0], level, strength };
    this.marks.set(`${level} ${note} ${channel}`, mark);
  }

  /** Ends all that is under way, as when the source has gone. */
  stop(t) {
    for (const note of this.notes.values()) if (note.end === Infinity) note.end = t;
    for (const span of this.#underWay.values()) {
      Object.assign(span, { open: false, end: t, expected: [] });
    }
    this.#underWay.clear();
  }

  /** Keeps a live score small, however long or dense the music. */
  forget(before) {
    const { notes, marks, deltas, spans } = this;
    for (const items of [notes, marks, deltas, spans, this.#underWay, this.#tunes]) {
      for (const [key, item] of items) {
        if (item.end < before || items.size > MAX_LIVE_ITEMS) items.delete(key);
      }
    }
  }

  /** What lies between two times. */
  between(from, to) {
    const pick = (items) => [...items.values()].filter((x) => x.end >= from && x.start <= to);
    const { notes, marks, deltas, spans } = this;
    return { notes: pick(notes), marks: pick(marks), deltas: pick(deltas), spans: pick(spans) };
  }

  #addNote({ channel, line, onset, pitch, velocity, drum }) {
    // `next` is when the tune moves on, though the pedal may keep this note sounding.
    const times = { start: onset, next: Infinity, end: Infinity };
    const note = { ...times, pitch, line, velocity, drum, span: null };
    this.notes.set(noteKey(channel, onset, pitch), note);
    if (line !== 0) return;
    if (this.#tunes.has(channel)) this.#tunes.get(channel).next = onset;
    this.#tunes.set(channel, note);
  }

  #addMotive(event) {
    const { id, name, variation, phase } = event;
    const expected = event.expected.slice(0, MAX_EXPECTED);
    const begun = this.#close(playerKey(event));
    if (begun) this.spans.delete(begun.key);
    for (const note of begun?.notes ?? []) if (note.span === begun) note.span = null;
    if (phase === "abandoned") return;
    for (const [index, notes] of [...event.earlier.entries()].slice(-MAX_EARLIER)) {
      const how = event.hearings[index] ?? { channel: event.channel };
      this.addOccurrence(how.channel, notes, { id, name, variation: how.variation });
    }
    const about = { id, name, variation, expected, open: phase === "begun" };
    const span = this.addOccurrence(event.channel, event.notes, about);
    if (span?.open) this.#underWay.set(playerKey(event), span);
  }

  addOccurrence(channel, names, about) {
    if (!names.length) return null;
    const notes = names.flatMap((name) => this.notes.get(noteKey(channel, ...name)) ?? []);
    const start = names[0][0];
    const end = Math.max((about.expected?.at(-1) ?? names.at(-1))[0], start + LABEL_SECONDS);
    const span = this.#place({ expected: [], ...about, start, end, notes });
    // The shortest motive colours a note, so that a repeated section hides none inside it.
    for (const note of notes) {
      if (!note.span || note.span.end - note.span.start >= end - start) note.span = span;
    }
    return span;
  }

  #addCycle(event) {
    const key = `cycle ${playerKey(event)}`;
    const earlier = this.#close(key);
    if (earlier) Object.assign(earlier, { open: false, end: event.t });
    if (event.phase === "ended") return;
    const cycle = { period: event.period, start: event.t, end: Infinity, open: true, expected: [] };
    this.#underWay.set(key, this.#place(cycle));
  }

  #close(key) {
    const span = this.#underWay.get(key);
    this.#underWay.delete(key);
    return span;
  }

  /** In the first lane that is free; with none free, `lane` is LANES and only the notes show. */
  #place(span) {
    const taken = new Set();
    for (const other of this.spans.values()) {
      if (other.start < span.end && other.end > span.start) taken.add(other.lane);
    }
    for (span.lane = 0; span.lane < LANES && taken.has(span.lane); ) span.lane++;
    span.key = this.#serial++;
    this.spans.set(span.key, span);
    return span;
  }
}
