// Draws the form of a whole piece: a row for each motive, and a mark wherever it is heard.

import { INK, clockTime, font, motiveColour } from "./theme.js";

export const ROW_EMS = 0.8;
export const AXIS_EMS = 1.5;
const TICKS = 10;

export function drawForm({ pen, width, height, em }, score, { ids, duration, focus }) {
  const x = (t) => (t / duration) * width;
  const row = ROW_EMS * em;
  pen.fillStyle = INK.grid;
  ids.forEach((_, index) => pen.fillRect(0, (index + 0.4) * row, width, 1));
  for (const { id, start, end } of score.spans.values()) {
    if (!ids.includes(id)) continue;
    pen.fillStyle = !focus || id === focus ? motiveColour(id) : INK.accompaniment;
    pen.fillRect(x(start), ids.indexOf(id) * row, Math.max(2, x(end) - x(start)), 0.8 * row);
  }
  pen.fillStyle = INK.faint;
  pen.font = font(0.8 * em);
  const step = Math.ceil(duration / TICKS / 10) * 10;
  for (let t = 0; t < duration; t += step) {
    pen.fillRect(x(t), height - 1.1 * em, 1, em);
    pen.fillText(clockTime(t), x(t) + 0.35 * em, height - 0.3 * em);
  }
}
