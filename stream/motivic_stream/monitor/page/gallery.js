// The gallery: a card for each motive, with its shape and how often it has been heard.

import { element, surface } from "./dom.js";
import { motiveColour, motiveTitle } from "./theme.js";

const MAX_SHAPE_NOTES = 400;
const FLASH = [{ backgroundColor: "#46526e" }, {}];

export class Gallery {
  /** By id, from the one that was heard longest ago to the latest. */
  motives = new Map();
  #cards = new Map();
  #heard = new Set();

  constructor(list, limit = Infinity) {
    this.list = list;
    this.limit = limit;
  }

  add(event) {
    if (event.type === "forgotten") this.motives.delete(event.id);
    if (event.type !== "motive" || !["discovered", "completed"].includes(event.phase)) return;
    const { id, name, count } = event;
    const notes = this.motives.get(id)?.notes ?? event.earlier[0] ?? event.notes;
    this.motives.delete(id);
    this.motives.set(id, { id, name, count, notes });
    this.#heard.add(id);
  }

  /** Takes names and counts from a catalog, and fills spare cards with its most salient. */
  merge({ motives, next_id }) {
    const ids = new Set(motives.map((motive) => motive.id));
    for (const id of this.motives.keys()) if (id < next_id && !ids.has(id)) this.motives.delete(id);
    const unheard = [];
    for (const motive of motives) {
      const known = this.motives.get(motive.id);
      if (!known) unheard.push(motive);
      else Object.assign(known, motive, { count: Math.max(known.count, motive.count) });
    }
    unheard.sort((a, b) => a.salience - b.salience);
    this.motives = new Map([...unheard.map((motive) => [motive.id, motive]), ...this.motives]);
  }

  /** A card keeps its place for as long as it is shown, so that the eye can find it again. */
  render() {
    for (const id of this.motives.keys()) {
      if (this.motives.size > this.limit) this.motives.delete(id);
    }
    const vacated = [];
    for (const [id, card] of this.#cards) {
      if (this.motives.has(id)) continue;
      vacated.push(card);
      this.#cards.delete(id);
    }
    for (const motive of this.motives.values()) {
      const card = this.#cards.get(motive.id) ?? this.#newCard(motive, vacated.pop());
      setText(card.querySelector(".title"), motive.name ? motiveTitle(motive) : `No. ${motive.id}`);
      setText(card.querySelector(".count"), `×${motive.count}`);
      if (this.#heard.has(motive.id)) card.animate(FLASH, 900);
    }
    for (const card of vacated) card.remove();
    this.#heard.clear();
  }

  redraw() {
    for (const [id, card] of this.#cards) drawShape(card.lastChild, this.motives.get(id));
  }

  #newCard(motive, replaced) {
    const parts = [element("span", "title"), element("span", "count"), element("canvas")];
    const card = element("li", "", ...parts);
    card.style.color = motiveColour(motive.id);
    card.dataset.id = motive.id;
    if (replaced) replaced.replaceWith(card);
    else this.list.append(card);
    this.#cards.set(motive.id, card);
    drawShape(card.lastChild, motive);
    return card;
  }
}

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function drawShape(canvas, motive) {
  const { pen, width, height } = surface(canvas);
  const notes = motive.notes.slice(0, MAX_SHAPE_NOTES);
  if (!notes.length) return;
  const pitches = notes.map(([, pitch]) => pitch);
  const [low, high] = [Math.min(...pitches), Math.max(...pitches)];
  const [start, end] = [notes[0][0], notes.at(-1)[0]];
  const last = (end - start) / (notes.length - 1) || 1;
  const x = (t) => ((t - start) / (end - start + last)) * width;
  const size = height / (notes.length > 32 ? 14 : 7);
  const rise = (height - size) / Math.max(high - low, 6);
  pen.fillStyle = motiveColour(motive.id);
  pen.beginPath();
  notes.forEach(([onset, pitch], index) => {
    const length = Math.max(2, x(notes[index + 1]?.[0] ?? end + last) - x(onset) - 2);
    const top = (height - size) / 2 - (pitch - (low + high) / 2) * rise;
    pen.roundRect(x(onset), top, length, size, 2);
  });
  pen.fill();
}
