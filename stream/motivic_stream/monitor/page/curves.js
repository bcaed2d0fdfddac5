// Draws each attribute's change from note to note against its moving threshold, a strip for each.

import { MAX_CURVES } from "./score.js";
import { INK, font } from "./theme.js";

export function drawCurves({ pen, width, height, em }, seen, { from, to, now, ink = INK }) {
  const deltas = ofBusiestPlayer(seen.deltas);
  const names = [...new Set(deltas.flatMap((delta) => Object.keys(delta.values)))];
  const strip = height / Math.min(names.length, MAX_CURVES);
  const x = (t) => ((t - from) / (to - from)) * width;
  pen.font = font(Math.min(0.9 * em, 0.7 * strip));
  pen.textBaseline = "middle";
  pen.lineJoin = "round";
  names.slice(0, MAX_CURVES).forEach((name, index) => {
    const floor = (index + 1) * strip - 2;
    const y = (value = 0) => floor - Math.max(0, Math.min(1, value)) * (strip - 7);
    const trace = (field) => {
      pen.beginPath();
      for (const delta of deltas) pen.lineTo(x(delta.start), y(delta[field][name]));
    };
    pen.fillStyle = ink.grid;
    pen.fillRect(0, floor, width, 1);

    pen.strokeStyle = pen.fillStyle = ink.curve;
    pen.lineWidth = 1.5;
    trace("values");
    pen.stroke();
    pen.lineTo(x(deltas.at(-1).start), floor);
    pen.lineTo(x(deltas[0].start), floor);
    pen.globalAlpha = 0.14;
    pen.fill();

    pen.strokeStyle = pen.fillStyle = ink.phrase;
    pen.globalAlpha = 0.65;
    pen.lineWidth = 1;
    trace("thresholds");
    pen.stroke();
    pen.globalAlpha = 1;
    for (const { start, values, thresholds } of deltas) {
      if (values[name] > thresholds[name]) pen.fillRect(x(start) - 2, y(values[name]) - 2, 4, 4);
    }

    const left = now === undefined ? width - 4.2 * em : x(now) + 0.8 * em;
    pen.fillStyle = ink.paper;
    pen.fillRect(left - 0.4 * em, floor - strip + 2, width, strip);
    pen.fillStyle = ink.faint;
    pen.fillText(name, left, floor - strip / 2 + 2);
  });
}

/** One melody's curves can be read; a whole band's, laid over each other, cannot. */
function ofBusiestPlayer(deltas) {
  const players = Map.groupBy(deltas, (delta) => delta.channel);
  return [...players.values()].sort((a, b) => b.length - a.length)[0] ?? [];
}
