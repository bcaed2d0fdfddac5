// Draws the notes of the roll, the strokes of drums, and the notes that a motive leads to expect.

import { pill } from "./pen.js";
import { colour } from "./theme.js";

const FLASH_SECONDS = 0.35;
/** From the back to the front. `size` is a share of the melody's thickness. */
const LAYERS = [
  { name: "accompaniment", size: 0.55, alpha: 0.5 },
  { name: "voice", size: 0.7, alpha: 0.75 },
  { name: "melody", size: 1, alpha: 1 },
];

const depth = (note) => (note.line === 0 ? 2 : note.line === null ? 0 : 1);

export function drawNotes(plot, { notes, spans }) {
  const { pen, now = Infinity, focus, motiveColour } = plot;
  const focused = new Set(spans.flatMap((span) => (span.id === focus && span.notes) || []));
  const order = (note) => depth(note) + (focused.has(note) ? LAYERS.length : 0);
  for (const note of notes.toSorted((a, b) => order(a) - order(b))) {
    if (note.start > now) continue;
    const layer = LAYERS[depth(note)];
    const { style, alpha } = focused.has(note)
      ? { style: motiveColour(focus), alpha: 1 }
      : paintOf(plot, note, layer);
    [pen.fillStyle, pen.globalAlpha] = [style, alpha];
    (note.drum ? drawStroke : drawTone)(plot, note, layer);
  }
  pen.globalAlpha = 1;
}

/** Beside a motive in focus, all else is grey. */
function paintOf({ ink, focus, byInstrument }, note, { name, alpha }) {
  const tune = name !== "accompaniment";
  if (focus !== undefined) return { style: tune ? ink.voice : ink.accompaniment, alpha: 0.8 };
  if (byInstrument) return { style: colour("instrument", note.channel, ink), alpha };
  if (tune && note.span) return { style: colour("motive", note.span.id, ink), alpha };
  return { style: ink[name], alpha: name === "melody" ? 1 : 0.7 + note.velocity / 425 };
}

function drawStroke({ pen, em, x, padY, padHeight }, { start, pitch, velocity }) {
  const size = Math.min(padHeight, 1.6 * em) * (0.45 + velocity / 280);
  pen.fillRect(x(start), padY(pitch) - size / 2, 0.25 * em, size);
}

function drawTone({ pen, width, now = Infinity, thickness, x, y }, note, layer) {
  const left = Math.max(-thickness, x(note.start));
  const until = (t) => Math.max(3, Math.min(width, x(Math.min(t, note.end, now))) - left - 1.5);
  const [length, sounding] = [until(note.next), until(note.end)];
  const size = thickness * layer.size;
  const top = y(note.pitch) - size / 2;
  if (layer.name !== "melody") {
    pen.fillRect(left, top, length, size);
    return;
  }
  if (x(note.next) > 0) pill(pen, left, top, length, size, size / 4).fill();
  pen.globalAlpha = 0.25;
  if (sounding > length) pen.fillRect(left, top + size / 4, sounding, size / 2);
  const flash = 1 - (now - note.start) / FLASH_SECONDS;
  if (flash > 0 && note.next > now) {
    const halo = size * 0.6;
    pen.globalAlpha = 0.35 * flash;
    pill(pen, left - halo, top - halo, length + 2 * halo, size + 2 * halo, size).fill();
  }
}

export function drawExpected({ pen, width, em, now, thickness, x, y, padY, motiveColour }, span) {
  pen.strokeStyle = pen.fillStyle = motiveColour(span.id);
  pen.lineWidth = 2;
  span.expected.forEach(([onset, pitch], index) => {
    const [left, next] = [x(onset), span.expected[index + 1]];
    if (onset < now || left > width) return;
    const length = span.drum ? 4 : Math.max(4, next ? x(next[0]) - left - 4 : 1.6 * em);
    const top = (span.drum ? padY : y)(pitch) - thickness / 2;
    pill(pen, left, top, length, thickness, thickness / 4).stroke();
    pen.globalAlpha = 0.15;
    pen.fill();
    pen.globalAlpha = 1;
  });
}
