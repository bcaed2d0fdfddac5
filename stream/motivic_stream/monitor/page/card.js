// A button for a motive or a section, with its title, its shape and how often it has been heard.

import { element, setText } from "./dom.js";
import { tint, title } from "./theme.js";

const SVG = "http://www.w3.org/2000/svg";
const MAX_SHAPE_NOTES = 400;
/** The shape is drawn in a square of this side, which the card stretches. */
const SIDE = 100;
const LEAST_SEMITONES = 6;

export class Card {
  #title = element("span", "title");
  #count = element("span", "count");
  #shape = document.createElementNS(SVG, "svg");
  #path = this.#shape.appendChild(document.createElementNS(SVG, "path"));
  #notes;

  /** `kind` is "motive" or "section". */
  constructor(kind, id) {
    Object.assign(this, { kind, id });
    this.node = element("button", "card", this.#title, this.#count);
    this.node.type = "button";
    Object.assign(this.node.dataset, { kind, id });
    tint(this.node, kind, id);
    this.#shape.setAttribute("viewBox", `0 0 ${SIDE} ${SIDE}`);
    this.#shape.setAttribute("preserveAspectRatio", "none");
    this.#shape.ariaHidden = "true";
  }

  /** `notes` are [onset, pitch]. With none, the card has no shape. */
  update({ name, count, notes = [] }) {
    setText(this.#title, title(this.kind, { id: this.id, name }));
    setText(this.#count, `×${count}`);
    if (notes === this.#notes) return;
    this.#notes = notes;
    const path = outline(notes.slice(0, MAX_SHAPE_NOTES));
    if (path !== this.#path.getAttribute("d")) this.#path.setAttribute("d", path);
    if (!path) this.#shape.remove();
    else if (!this.#shape.parentNode) this.node.append(this.#shape);
  }
}

/** An SVG path with a box for each note, which lasts until the next. */
function outline(notes) {
  if (!notes.length) return "";
  const pitches = notes.map(([, pitch]) => pitch);
  const [low, high] = [Math.min(...pitches), Math.max(...pitches)];
  const [start, last] = [notes[0][0], notes.at(-1)[0]];
  const end = last + ((last - start) / (notes.length - 1) || 1);
  const x = (t) => ((t - start) / (end - start)) * SIDE;
  const size = Math.round(SIDE / (notes.length > 32 ? 14 : 7));
  const rise = (SIDE - size) / Math.max(high - low, LEAST_SEMITONES);
  const boxes = notes.map(([onset, pitch], index) => {
    const length = Math.max(1.5, x(notes[index + 1]?.[0] ?? end) - x(onset) - 1.5).toFixed(1);
    const top = (SIDE - size) / 2 - (pitch - (low + high) / 2) * rise;
    return `M${x(onset).toFixed(1)} ${top.toFixed(1)}h${length}v${size}h-${length}z`;
  });
  return boxes.join("");
}
