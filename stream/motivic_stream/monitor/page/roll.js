// Draws the piano roll: notes, phrase marks, motives and the notes that are expected.
//
// A view has the times `from` and `to`, the pitches `low` and `high`, and optionally the playhead's
// time `now` and the id of a motive to `focus` on.

import { LANES } from "./score.js";
import { INK, clockTime, font, motiveColour, motiveTitle, signed } from "./theme.js";

const LANE_EMS = 1.65;
const LEAST_PITCHES = 24;
const TICK_SECONDS = 5;
const FLASH_SECONDS = 0.35;

/** The pitches that a view of these notes and spans should cover. */
export function pitchRange({ notes, spans }) {
  let [low, high] = [Infinity, -Infinity];
  const cover = (pitch) => ([low, high] = [Math.min(low, pitch), Math.max(high, pitch)]);
  for (const note of notes) cover(note.pitch);
  for (const span of spans) for (const [, pitch] of span.expected) cover(pitch);
  [low, high] = [Math.max(0, low), Math.min(127, high)];
  if (low > high) [low, high] = [60, 72];
  const margin = Math.max(2, (LEAST_PITCHES - (high - low)) / 2);
  return { low: low - margin, high: high + margin };
}

export function drawRoll(surface, seen, view) {
  const { width, height, em } = surface;
  const [top, bottom] = [((view.lanes ?? LANES) * LANE_EMS + 1.2) * em, height - 1.5 * em];
  const row = (bottom - top) / (view.high - view.low);
  const plot = {
    ...surface,
    ...view,
    top,
    bottom,
    thickness: Math.max(0.42 * em, Math.min(row * 1.3, em * 1.1)),
    x: (t) => ((t - view.from) / (view.to - view.from)) * width,
    y: (pitch) => bottom - (pitch - view.low) * row,
    colour: (span) => (!view.focus || span.id === view.focus ? motiveColour(span.id) : INK.voice),
  };
  drawGrid(plot);
  drawMarks(plot, seen.marks);
  drawNotes(plot, seen);
  for (const span of seen.spans) {
    if (span.lane < LANES) drawSpan(plot, span);
    if (span.open) drawExpected(plot, span);
  }
  if (!seen.notes.length || seen.notes.some((note) => !note.drum)) drawOctaves(plot);
  if (view.now !== undefined) drawPlayhead(plot);
}

function* octaves({ low, high }) {
  for (let pitch = Math.ceil(low / 12) * 12; pitch <= high; pitch += 12) yield pitch;
}

function drawGrid(plot) {
  const { pen, width, height, em, from, to, x, y } = plot;
  pen.fillStyle = INK.grid;
  for (const pitch of octaves(plot)) pen.fillRect(0, Math.round(y(pitch)), width, 1);
  pen.fillStyle = INK.faint;
  pen.font = font(0.8 * em);
  pen.textBaseline = "middle";
  const first = Math.max(0, Math.ceil(from / TICK_SECONDS));
  for (let tick = 0; tick <= (to - from) / TICK_SECONDS; tick++) {
    const t = (first + tick) * TICK_SECONDS;
    pen.fillRect(x(t), height - 1.2 * em, 1, 0.9 * em);
    pen.fillText(clockTime(t), x(t) + 0.35 * em, height - 0.7 * em);
  }
}

function drawOctaves(plot) {
  const { pen, width, em, y } = plot;
  pen.fillStyle = INK.faint;
  pen.font = font(0.8 * em);
  for (const pitch of octaves(plot)) {
    pen.fillText(`C${pitch / 12 - 1}`, width - 1.7 * em, y(pitch) - 0.55 * em);
  }
}

function drawMarks({ pen, em, top, bottom, x }, marks) {
  for (const { start, level, strength } of marks) {
    const at = x(start) - 2;
    if (level === "segment") {
      pen.fillStyle = INK.voice;
      pen.fillRect(at, bottom - 0.6 * em, 2, 0.6 * em);
      continue;
    }
    pen.fillStyle = INK.phrase;
    pen.globalAlpha = 0.25 + 0.45 * strength;
    pen.fillRect(at - 1, top, 2, bottom - top);
    pen.globalAlpha = 1;
    pen.beginPath();
    pen.moveTo(at - 1, top - 0.7 * em);
    pen.lineTo(at + 0.75 * em, top - 0.25 * em);
    pen.lineTo(at - 1, top + 0.2 * em);
    pen.fill();
  }
}

function drawNotes({ pen, width, now = Infinity, thickness, x, y, colour, focus }, seen) {
  const focused = new Set(seen.spans.flatMap((span) => (span.id === focus && span.notes) || []));
  const layer = (note) => (note.line === 0 ? 2 : note.line === null ? 0 : 1);
  for (const note of seen.notes.sort((a, b) => layer(a) - layer(b))) {
    if (note.start > now) continue;
    const left = Math.max(-thickness, x(note.start));
    const until = (t) => Math.max(4, Math.min(width, x(Math.min(t, note.end, now))) - left - 1.5);
    const [length, sounding] = [until(note.next), until(note.end)];
    const size = thickness * [0.55, 0.7, 1][layer(note)];
    const top = y(note.pitch) - size / 2;
    const plain = [INK.accompaniment, INK.voice, INK.melody][layer(note)];
    const span = focused.has(note) ? { id: focus } : layer(note) && note.span;
    pen.fillStyle = span ? colour(span) : plain;
    if (layer(note) < 2) {
      pen.globalAlpha = span ? 0.7 : 0.7 + note.velocity / 420;
      pen.fillRect(left, top, length, size);
      continue;
    }
    pen.globalAlpha = 0.25;
    if (sounding > length) pen.fillRect(left, top + size / 4, sounding, size / 2);
    const flash = 1 - (now - note.start) / FLASH_SECONDS;
    if (flash > 0 && note.next > now) {
      const halo = size * 0.6;
      pen.globalAlpha = 0.35 * flash;
      pill(pen, left - halo, top - halo, length + 2 * halo, size + 2 * halo, size).fill();
    }
    pen.globalAlpha = 1;
    if (x(note.next) > 0) pill(pen, left, top, length, size, size / 4).fill();
  }
  pen.globalAlpha = 1;
}

function drawSpan({ pen, width, em, now = Infinity, x, colour }, span) {
  const end = span.end === Infinity ? now : span.end;
  const [left, right] = [Math.max(-em, x(span.start)), Math.min(width + em, x(end) - 2)];
  const [top, size] = [(0.35 + span.lane * LANE_EMS) * em, (LANE_EMS - 0.25) * em];
  const length = right - left;
  const hollow = span.open || span.period;
  pen.fillStyle = pen.strokeStyle = span.period ? INK.faint : colour(span);
  pen.lineWidth = 1.5;
  pill(pen, left, top, length, size, 0.3 * em);
  if (hollow) pen.stroke();
  else pen.fill();
  if (!hollow) pen.fillStyle = INK.paper;
  pen.font = font(0.9 * em, 700);
  const start = Math.max(left, 0) + 0.3 * em;
  const label = labels(span).find((text) => start + pen.measureText(text).width < left + length);
  if (label) pen.fillText(label, start, top + size * 0.54);
}

/** From the fullest to the shortest. */
function labels(span) {
  if (span.period) return [`Ostinato of ${span.period}`, `↻ ${span.period}`];
  const title = motiveTitle(span);
  const { transposition, ornament } = span.variation ?? {};
  const details = [transposition && signed(transposition), ornament > 0 && "ornamented"];
  return [[title, ...details.filter(Boolean)].join("  ·  "), title, String(span.id)];
}

function drawExpected({ pen, width, em, now, thickness, x, y, colour }, span) {
  pen.strokeStyle = pen.fillStyle = colour(span);
  pen.lineWidth = 2;
  span.expected.forEach(([onset, pitch], index) => {
    const [left, next] = [x(onset), span.expected[index + 1]];
    if (onset < now || left > width) return;
    const length = Math.max(4, next ? x(next[0]) - left - 4 : 1.6 * em);
    pill(pen, left, y(pitch) - thickness / 2, length, thickness, thickness / 4).stroke();
    pen.globalAlpha = 0.15;
    pen.fill();
    pen.globalAlpha = 1;
  });
}

function drawPlayhead({ pen, width, height, now, x }) {
  pen.fillStyle = INK.melody;
  pen.globalAlpha = 0.025;
  pen.fillRect(x(now), 0, width, height);
  pen.globalAlpha = 0.75;
  pen.fillRect(x(now), 0, 2, height);
  pen.globalAlpha = 1;
}

function pill(pen, left, top, length, size, radius) {
  pen.beginPath();
  pen.roundRect(left, top, length, size, radius);
  return pen;
}
