// Draws the piano roll, with time running evenly across the whole width.
//
// A view has the times `from` and `to`, the pitches `low` and `high`, and optionally:
//   now           the playhead's time, on a roll that scrolls
//   until         the time from which the music is veiled, as it belongs to the next system
//   selection     a range of time to shade: {from, to}
//   focus         the id of a motive to pick out
//   byInstrument  whether notes have the colours of their instruments, and not of their motives
//   ink           the colours, if not the screen's

import { drawBars } from "./bars.js";
import { layOut } from "./layout.js";
import { drawExpected, drawNotes } from "./notes.js";
import { PADS } from "./pads.js";
import { drawBeats, drawChords, drawMarkers, drawStrip } from "./strips.js";
import { INK, clockTime, colour, font } from "./theme.js";

const LEAST_PITCHES = 24;
const TICK_SECONDS = 5;

/** The pitches that a view of these notes and spans should cover. Drums have none. */
export function pitchRange({ notes, spans }) {
  let [low, high] = [Infinity, -Infinity];
  const cover = (pitch) => ([low, high] = [Math.min(low, pitch), Math.max(high, pitch)]);
  for (const note of notes) if (!note.drum) cover(note.pitch);
  for (const span of spans) if (!span.drum) for (const [, pitch] of span.expected) cover(pitch);
  [low, high] = [Math.max(0, low), Math.min(127, high)];
  if (low > high) [low, high] = [60, 72];
  const margin = Math.max(2, (LEAST_PITCHES - (high - low)) / 2);
  return { low: low - margin, high: high + margin };
}

/** Returns the bars as drawn, each with its `span`, `left`, `right`, `top` and `bottom`. */
export function drawRoll(surface, seen, view) {
  const [ink, focus] = [view.ink ?? INK, view.focus ?? undefined];
  const motiveColour = (id) => ((focus ?? id) === id ? colour("motive", id, ink) : ink.voice);
  const plot = { ...surface, ...view, ...layOut(surface, seen, view), ink, focus, motiveColour };
  plot.pen.textBaseline = "middle";
  drawGrid(plot);
  drawBeats(plot, seen.beats);
  if (view.selection) drawSelection(plot);
  drawMarks(plot, seen.marks);
  drawNotes(plot, seen);
  for (const span of seen.spans) if (span.open) drawExpected(plot, span);
  for (const { strip, top } of plot.strips) drawStrip(plot, strip, seen[strip], top);
  drawChords(plot, seen.chords);
  drawBars(plot, plot.bars);
  drawMarkers(plot, seen.markers);
  drawTimes(plot);
  if (view.until !== undefined) shade(plot, view.until, view.to, ink.paper, 0.85);
  drawRowNames(plot);
  if (view.now !== undefined) drawPlayhead(plot);
  return plot.bars;
}

function* octaves({ pitched, low, high }) {
  for (let pitch = Math.ceil(low / 12) * 12; pitched && pitch <= high; pitch += 12) yield pitch;
}

function drawGrid(plot) {
  const { pen, width, ink, y, drums, padsTop, padHeight } = plot;
  pen.fillStyle = ink.grid;
  for (const pitch of octaves(plot)) pen.fillRect(0, Math.round(y(pitch)), width, 1);
  pen.globalAlpha = 0.55;
  for (let row = 0; drums && row < PADS.length; row++) {
    pen.fillRect(0, padsTop + row * padHeight + 1, width, padHeight - 1);
  }
  pen.globalAlpha = 1;
}

function drawTimes({ pen, height, em, ink, from, to, until = Infinity, x }) {
  pen.fillStyle = ink.faint;
  pen.font = font(0.8 * em);
  const first = Math.max(0, Math.ceil(from / TICK_SECONDS));
  for (let tick = 0; tick <= (to - from) / TICK_SECONDS; tick++) {
    const t = (first + tick) * TICK_SECONDS;
    if (t >= until) break;
    pen.fillRect(x(t), height - 1.2 * em, 1, 0.9 * em);
    pen.fillText(clockTime(t), x(t) + 0.35 * em, height - 0.7 * em);
  }
}

function drawRowNames(plot) {
  const { pen, width, em, ink, y, drums, padsTop, padHeight } = plot;
  const write = (name, level) => pen.fillText(name, width - 0.3 * em, level);
  pen.fillStyle = ink.faint;
  pen.font = font(0.75 * em);
  pen.textAlign = "right";
  for (const pitch of octaves(plot)) write(`C${pitch / 12 - 1}`, y(pitch) - 0.5 * em);
  pen.font = font(Math.min(0.75 * em, padHeight));
  if (drums) PADS.forEach((pad, row) => write(pad, padsTop + (row + 0.55) * padHeight));
  pen.textAlign = "left";
}

function drawMarks({ pen, em, ink, top, bottom, x }, marks) {
  for (const { start, level, strength } of marks) {
    const at = x(start) - 2;
    if (level === "segment") {
      pen.fillStyle = ink.voice;
      pen.fillRect(at, bottom - 0.6 * em, 2, 0.6 * em);
      continue;
    }
    pen.fillStyle = ink.phrase;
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

function drawSelection(plot) {
  const { pen, height, ink, x, selection } = plot;
  shade(plot, selection.from, selection.to, ink.curve, 0.14);
  for (const t of [selection.from, selection.to]) pen.fillRect(x(t), 0, 1, height);
}

function drawPlayhead(plot) {
  const { pen, height, ink, now, to, x } = plot;
  shade(plot, now, to, ink.melody, 0.025);
  pen.globalAlpha = 0.75;
  pen.fillRect(x(now), 0, 2, height);
  pen.globalAlpha = 1;
}

function shade({ pen, height, x }, from, to, style, alpha) {
  [pen.fillStyle, pen.globalAlpha] = [style, alpha];
  pen.fillRect(x(from), 0, x(to) - x(from), height);
  pen.globalAlpha = 1;
}
