// One line of the picture's score, and how a piece is cut into such lines.

import { drawCurves } from "./curves.js";
import { element, surface } from "./dom.js";
import { rollHeight } from "./layout.js";
import { drawRoll, pitchRange } from "./roll.js";
import { clockTime } from "./theme.js";

/** Room before the first note for a phrase's flag, and after the last for the names of the rows. */
const [LEAD_EMS, TAIL_EMS] = [0.6, 3.4];
const CURVES_EMS = 8;

/** Systems of so many seconds, for a page of this `size`. A long rest takes only one. */
export function cutIntoSystems(piece, seconds, size) {
  const played = new Set(piece.notes.map((note) => Math.floor(note.start / seconds)));
  const systems = [];
  let reached = 0;
  for (const index of played) {
    const [start, end] = [index * seconds, (index + 1) * seconds];
    if (start > reached) systems.push(new Rest(reached, start));
    systems.push(new System(piece.score, start, end, size));
    reached = end;
  }
  if (piece.duration > reached) systems.push(new Rest(reached, piece.duration));
  return systems;
}

/** A stretch in which no note begins. Like a system, it shows the times `from` to `to`. */
class Rest {
  constructor(start, end) {
    Object.assign(this, { start, from: start, to: end });
    const words = `No new note from ${clockTime(start)} to ${clockTime(end)}`;
    this.node = element("div", "system", element("p", "", words));
  }

  fit() {}
  draw() {}
  erase() {}
  spanAt() {}
}

class System {
  #roll = element("canvas");
  #curves = element("canvas");
  #bars = [];
  #everything;
  #seen;
  #view;
  #size;

  constructor(score, start, end, size) {
    const secondsToEm = (end - start) / (size.width / size.em - LEAD_EMS - TAIL_EMS);
    const [from, to] = [start - LEAD_EMS * secondsToEm, end + TAIL_EMS * secondsToEm];
    Object.assign(this, { start, end, from, to });
    this.#size = size;
    this.#everything = score.between(from, to);
    this.node = element("div", "system", this.#roll, this.#curves);
    this.node.role = "img";
    this.node.ariaLabel = `The music from ${clockTime(start)} to ${clockTime(end)}`;
    this.erase();
  }

  /** Takes the height that it needs without the `hidden` channels, and with what is asked for. */
  fit({ hidden, ostinatos, curves }) {
    const { from, to, end } = this;
    this.#seen = { ...this.#everything };
    for (const layer of ["notes", "marks", "deltas", "spans"]) {
      this.#seen[layer] = this.#seen[layer].filter((item) => !hidden.has(item.channel));
    }
    this.#seen.spans = this.#seen.spans.filter((span) => ostinatos || !span.period);
    this.#view = { from, to, until: end, ...pitchRange(this.#seen) };
    this.#curves.hidden = !curves;
    const { width, em } = this.#size;
    this.#roll.style.aspectRatio = width / rollHeight(this.#size, this.#seen, this.#view);
    this.#curves.style.aspectRatio = width / (CURVES_EMS * em);
  }

  /** `look` adds to the roll's view. */
  draw(look) {
    const view = { ...this.#view, ...look };
    this.#bars = drawRoll(this.#surface(this.#roll), this.#seen, view);
    if (!this.#curves.hidden) drawCurves(this.#surface(this.#curves), this.#seen, view);
  }

  /** Gives back its pixels: all those of a sonata would take gigabytes. */
  erase() {
    this.#roll.width = this.#curves.width = 0;
  }

  /** The span whose bar is at this point, if any. */
  spanAt(x, y) {
    const isHit = (bar) => bar.left <= x && x <= bar.reach && bar.top <= y && y <= bar.bottom;
    return this.#bars.find(isHit)?.span;
  }

  #surface(canvas) {
    const height = this.#size.width / parseFloat(canvas.style.aspectRatio);
    const blank = surface(canvas, { ...this.#size, height });
    // Chromium prints the strokes and not the pixels, and lets them run over the edge.
    blank.pen.beginPath();
    blank.pen.rect(0, 0, blank.width, height);
    blank.pen.clip();
    return blank;
  }
}
