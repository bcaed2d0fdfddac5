// What belongs to the whole music: sections, keys and chords as strips; beats and markers as lines.

import { writeFitting } from "./pen.js";
import { colour, font, title } from "./theme.js";

export const [STRIP_EMS, CHORDS_EMS] = [1.35, 2.2];
const MAX_MARKER_LETTERS = 60;

/** What a strip calls each of its items, from the fullest to the shortest. */
export const LABELS = {
  sections: (section) => [title("section", section), ...(section.name ? [] : [`${section.id}`])],
  keys: ({ name }) => [name, name.replace(" major", "").replace(" minor", "m")],
};

/** `strip` is "sections" or "keys". */
export function drawStrip(plot, strip, items, top) {
  const { pen, width, em, ink, now = Infinity, x } = plot;
  const size = (STRIP_EMS - 0.15) * em;
  pen.font = font(0.85 * em, strip === "sections" ? 700 : 500);
  for (const item of items) {
    const [left, end] = [Math.max(0, x(item.start)), Math.min(width, x(item.end))];
    pen.fillStyle = strip === "keys" ? ink.voice : colour("section", item.id, ink);
    pen.globalAlpha = strip === "keys" ? 0.22 : 0.35;
    pen.fillRect(left, top, Math.max(0, Math.min(end, x(now)) - left - 2), size);
    pen.globalAlpha = 1;
    pen.fillStyle = ink.melody;
    const start = left + 0.25 * em;
    writeFitting(pen, LABELS[strip](item), start, top + size * 0.54, end - start - 2);
  }
}

/** A name with no room before the next chord goes in a second row, if there is room there. */
export function drawChords({ pen, em, ink, bottom, x }, chords) {
  const row = (CHORDS_EMS * em) / 2;
  let lowerReach = -Infinity;
  pen.font = font(0.8 * em);
  for (const { start, end, name } of chords) {
    const left = x(start);
    const reach = left + pen.measureText(name).width + 0.3 * em;
    const lower = reach > x(end);
    const written = !lower || left >= lowerReach;
    pen.fillStyle = ink.voice;
    pen.fillRect(left, bottom + 2, 1, (written ? 1 + lower : 0.5) * row - 3);
    if (!written) continue;
    if (lower) lowerReach = reach;
    pen.fillStyle = ink.melody;
    pen.fillText(name, left + 0.2 * em, bottom + (lower + 0.58) * row);
  }
}

export function drawBeats({ pen, ink, top, bottom, x }, beats) {
  for (const { start, number, confidence } of beats) {
    pen.fillStyle = number === 1 ? ink.accompaniment : ink.grid;
    pen.globalAlpha = Math.min(1, 0.3 + confidence);
    pen.fillRect(x(start), top, 1, bottom - top);
  }
  pen.globalAlpha = 1;
}

/** Names that would collide stand one under another. */
export function drawMarkers({ pen, em, ink, top, bottom, x }, markers) {
  const size = 1.2 * em;
  const reaches = [];
  pen.font = font(0.85 * em, 700);
  for (const marker of markers) {
    const [left, name] = [x(marker.start), marker.name.slice(0, MAX_MARKER_LETTERS)];
    const length = pen.measureText(name).width + 0.6 * em;
    let row = 0;
    while (reaches[row] > left) row++;
    reaches[row] = left + length;
    const level = top + 0.3 * em + row * size;
    pen.fillStyle = ink.marker;
    pen.fillRect(left, level, 1.5, bottom - level);
    pen.fillRect(left, level, length, size - 1);
    pen.fillStyle = ink.paper;
    pen.fillText(name, left + 0.3 * em, level + size / 2);
  }
}
