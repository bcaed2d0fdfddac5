// Folds events into what is drawn. Everything in it has a `start` and an `end`, in seconds.

import { Names } from "./names.js";
import { Timeline } from "./timeline.js";

export const MAX_CURVES = 8;
const MAX_LIVE_ITEMS = 5000;
const MAX_EARLIER = 16;
const MAX_EXPECTED = 500;
/** A cue may come so long before the event of its deciding note. */
export const EARLY_SECONDS = 0.1;
const DRAWN = "notes marks deltas spans beats markers sections keys chords".split(" ");

const noteKey = (channel, onset, pitch) => `${channel} ${onset} ${pitch}`;
const playerKey = ({ id, channel, line }) => `${id} ${channel} ${line}`;

/** The shortest motive colours a note, so that a repeated section hides none inside it. */
function colourBy(span, notes) {
  for (const note of notes) {
    span.notes.push(note);
    if (!note.span || note.span.end - note.span.start >= span.end - span.start) note.span = span;
  }
}

export class Score {
  notes = new Map();
  marks = new Map();
  deltas = new Map();
  /** Occurrences of motives and ostinatos; one that is under way has `open` set. */
  spans = new Map();
  beats = new Map();
  markers = new Map();
  sections = new Timeline();
  keys = new Timeline();
  chords = new Timeline();
  #names = new Names();
  #underWay = new Map();
  #tunes = new Map();
  /** Occurrences that were cued on a note whose own event is still to come. */
  #early = [];
  #serial = 0;

  add(event) {
    const { channel, line, onset, pitch, t, id, name } = event;
    switch (event.type) {
      case "note":
        this.#addNote(event);
        break;
      case "release": {
        const note = this.notes.get(noteKey(channel, onset, pitch));
        if (note) note.end = t;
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
      case "forgotten":
        this.#names.set(id, null);
        break;
      case "section":
        this.sections.begin(event.since, { id, name });
        break;
      case "key":
        this.keys.begin(t, { name });
        break;
      case "chord":
        this.chords.begin(t, name && { name });
        break;
      case "marker":
        this.markers.set(this.#serial++, { start: t, end: t, name });
        break;
      case "beat":
        this.beats.set(t, { start: t, end: t, number: event.number, confidence: event.confidence });
        break;
    }
  }

  /** `kind` is "motive" or "section". A motive need not have been heard yet. */
  rename(kind, id, name) {
    if (kind === "motive" && !this.#names.set(id, name)) return;
    for (const item of (kind === "motive" ? this.spans : this.sections).values()) {
      if (item.id === id) item.name = name;
    }
  }

  mark(level, note, strength, channel) {
    const mark = { start: note[0], end: note[0], level, strength, channel };
    this.marks.set(`${level} ${note} ${channel}`, mark);
  }

  /** Ends all that is under way, as when the source has gone. */
  stop(t) {
    for (const note of this.notes.values()) if (note.end === Infinity) note.end = t;
    for (const span of this.#underWay.values()) {
      Object.assign(span, { open: false, end: t, expected: [] });
    }
    this.#underWay.clear();
    this.chords.begin(t, null);
  }

  /** Keeps a live score small, however long or dense the music. */
  forget(before) {
    for (const items of [...DRAWN.map((layer) => this[layer]), this.#underWay, this.#tunes]) {
      for (const [key, item] of items) {
        if (item.end < before || items.size > MAX_LIVE_ITEMS) items.delete(key);
      }
    }
  }

  /** What lies between two times. */
  between(from, to) {
    const pick = (items) => [...items.values()].filter((x) => x.end >= from && x.start <= to);
    const seen = Object.fromEntries(DRAWN.map((layer) => [layer, pick(this[layer])]));
    return { ...seen, names: this.#names };
  }

  #addNote({ channel, line, onset, pitch, velocity, drum }) {
    // `next` is when the tune moves on, though the pedal may keep this note sounding.
    const times = { start: onset, next: Infinity, end: Infinity };
    const note = { ...times, channel, pitch, line, velocity, drum, span: null };
    this.notes.set(noteKey(channel, onset, pitch), note);
    for (const { key, span } of this.#early) {
      if (this.notes.get(key) === note) colourBy(span, [note]);
    }
    this.#early = this.#early.filter(({ onset: awaited }) => onset < awaited + EARLY_SECONDS);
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
    const about = { id, name, variation, expected, open: phase === "begun", lane: begun?.lane };
    const span = this.addOccurrence(event.channel, event.notes, about);
    if (span?.open) this.#underWay.set(playerKey(event), span);
  }

  addOccurrence(channel, names, about) {
    if (!names.length) return null;
    const notes = names.flatMap((name) => this.note(channel, name) ?? []);
    const start = names[0][0];
    const end = Math.max((about.expected?.at(-1) ?? names.at(-1))[0], start);
    const drum = notes.length > 0 && notes.every((note) => note.drum);
    this.rename("motive", about.id, about.name);
    const span = this.#addSpan({ ...about, channel, start, end, notes: [], drum });
    colourBy(span, notes);
    const [onset, pitch] = names.at(-1);
    const key = noteKey(channel, onset, pitch);
    if (!this.notes.has(key)) this.#early = [...this.#early.slice(-MAX_EARLIER), { key, onset, span }];
    return span;
  }

  /** `name` is [onset, pitch]. */
  note(channel, name) {
    return this.notes.get(noteKey(channel, ...name));
  }

  #addCycle(event) {
    const key = `cycle ${playerKey(event)}`;
    const earlier = this.#close(key);
    if (earlier) Object.assign(earlier, { open: false, end: event.t });
    if (event.phase === "ended") return;
    const { channel, period, t } = event;
    const cycle = { channel, period, start: t, end: Infinity, open: true, lane: earlier?.lane };
    this.#underWay.set(key, this.#addSpan(cycle));
  }

  #close(key) {
    const span = this.#underWay.get(key);
    this.#underWay.delete(key);
    return span;
  }

  #addSpan(about) {
    const span = { expected: [], ...about, key: this.#serial++ };
    this.spans.set(span.key, span);
    return span;
  }
}
