// Unpacks the data in a picture: a score to draw, notes to play, and the subjects to pick from.
//
// A subject is a motive or a section. It has a `kind`, an `id`, a `name` and its `entries`, each
// with a `start` and an `end` in seconds, and its `time` in words.

import { Score } from "./score.js";
import { spreadColours } from "./theme.js";

/** How much of its last note an entry takes in, at most. */
const LAST_NOTE_SECONDS = 0.5;

export function unpack({ duration, instruments, tables, phrases, motives, form }) {
  const score = new Score();
  for (const { type, fields, rows } of tables) {
    for (const row of rows) {
      const event = { type };
      fields.forEach((field, index) => (event[field] = row[index]));
      score.add(event);
    }
  }
  for (const [channel, ...note] of phrases) score.mark("phrase", note, 0.2, channel);
  for (const { start, id, name } of form) score.sections.begin(start, { id, name });
  score.stop(duration);
  for (const timeline of [score.sections, score.keys]) timeline.begin(duration, null);
  spreadColours("motive", motives.map(({ id }) => id));
  spreadColours("instrument", instruments.map(({ channel }) => channel));
  return {
    ...{ duration, instruments, score },
    notes: [...score.notes.values()].sort((a, b) => a.start - b.start),
    motives: motives.map((motive) => addMotive(score, motive)),
    sections: returningSections(score, form),
  };
}

function addMotive(score, motive) {
  const { id, name } = motive;
  const entries = motive.entries.map((entry) => {
    const { channel, notes, variation } = entry;
    const span = score.addOccurrence(channel, notes, { id, name, variation });
    const end = Math.min(span.notes.at(-1)?.end ?? Infinity, span.end + LAST_NOTE_SECONDS);
    return { ...entry, span, start: span.start, end: Math.max(end, span.end) };
  });
  return { ...motive, kind: "motive", entries };
}

function returningSections(score, form) {
  const statements = form.map((part) => ({ ...part, ...score.sections.get(part.start) }));
  return [...Map.groupBy(statements, ({ id }) => id)]
    .filter(([, entries]) => entries.length > 1)
    .map(([id, entries]) => ({ kind: "section", id, name: entries[0].name, entries }));
}
