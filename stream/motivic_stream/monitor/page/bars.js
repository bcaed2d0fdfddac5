// The bars above the notes: one for each occurrence of a motive or an ostinato, in lanes.

import { pill, writeFitting } from "./pen.js";
import { font, signed, title } from "./theme.js";

export const LANE_EMS = 1.45;
const LABEL_EMS = 0.85;
const PADDING_EMS = 0.3;
const LEAST_PIXELS = 5;
const GAP_PIXELS = 2;
/** In thinner lanes than this, a label could not be read. */
const LEGIBLE_PIXELS = 7;

/** On a scrolling roll, which cannot grow, a band's ostinatos would crowd out its motives. */
const OSTINATO_LANES = 3;

const ruler = new OffscreenCanvas(1, 1).getContext("2d");

/**
 * A bar for each span, in the first lane with room for it and its label. While the roll scrolls, a
 * span keeps the `lane` that it was given.
 */
export function layBars({ spans, names }, { x, em, now }) {
  ruler.font = font(LABEL_EMS * em, 700);
  const scrolls = now !== undefined;
  const turn = (span) => (scrolls ? span.lane === undefined : Boolean(span.period));
  const lanes = [];
  const inTurn = spans.toSorted((a, b) => turn(a) - turn(b) || a.start - b.start);
  return inTurn.flatMap((span) => {
    const bar = measured(span, labelsOf(span, names), x, em);
    const clashes = (other) => other.left < bar.reach && bar.left < other.reach;
    const isTaken = (lane) => lanes[lane]?.some(clashes);
    let lane = scrolls && !isTaken(span.lane) ? (span.lane ?? 0) : 0;
    while (isTaken(lane)) lane++;
    if (scrolls && span.period && lane >= OSTINATO_LANES) return [];
    (lanes[lane] ??= []).push(bar);
    bar.lane = span.lane = lane;
    return bar;
  });
}

/** A label that its bar cannot hold stands `beside` it, and the two `reach` that far. */
function measured(span, labels, x, em) {
  const left = x(span.start);
  const right = Math.max(left + LEAST_PIXELS, x(span.end) - GAP_PIXELS);
  const needed = ruler.measureText(labels.at(-1)).width + 2 * PADDING_EMS * em;
  const beside = !span.period && right - left < needed;
  return { span, labels, left, right, beside, reach: right + (beside ? needed : 1) };
}

/** From the fullest to the shortest. */
function labelsOf(span, names) {
  if (span.period) return [`Ostinato of ${span.period}`, `↻ ${span.period}`];
  const plain = title("motive", span);
  const { transposition, ornament } = span.variation ?? {};
  const details = [transposition && signed(transposition), ornament > 0 && "ornamented"];
  return [[plain, ...details.filter(Boolean)].join("  ·  "), plain, names.shortest(span)];
}

/** Gives each bar the `top` and `bottom` at which it is drawn. */
export function drawBars(plot, bars) {
  const { pen, width, em, ink, now = Infinity, x, lanesTop, laneHeight, motiveColour } = plot;
  const [size, padding] = [laneHeight * 0.86, PADDING_EMS * em];
  pen.font = font(Math.min(LABEL_EMS * em, 0.9 * size), 700);
  pen.lineWidth = 1;
  for (const bar of bars) {
    const { span, labels, beside } = bar;
    const left = Math.max(-em, bar.left);
    const right = Math.min(width + em, span.end === Infinity ? x(now) : bar.right);
    bar.top = lanesTop + bar.lane * laneHeight;
    bar.bottom = bar.top + size;
    if (right < left) continue;
    const hollow = span.open || span.period;
    pen.fillStyle = pen.strokeStyle = span.period ? ink.faint : motiveColour(span.id);
    pill(pen, left, bar.top, right - left, size, 0.25 * em)[hollow ? "stroke" : "fill"]();
    if (size < LEGIBLE_PIXELS) continue;
    const middle = bar.top + size * 0.54;
    if (beside) {
      pen.fillText(labels.at(-1), right + padding / 2, middle);
      continue;
    }
    if (!hollow) pen.fillStyle = ink.paper;
    const start = Math.max(left, 0) + padding;
    writeFitting(pen, labels, start, middle, Math.min(right, width) - start);
  }
}
