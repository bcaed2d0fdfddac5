// The picture's cards of motives and sections, and the entries of the one that is picked.

import { Card } from "./card.js";
import { byId, element, setText } from "./dom.js";
import { tint, title } from "./theme.js";

/** More sections than this are folded away at first. */
const FEW_SECTIONS = 12;

export class Subjects {
  #cards = new Map();
  #listed = null;
  #goToEntry;

  /** `actions` are `pick(subject)` and `goToEntry(index)`. */
  constructor({ motives, sections }, { pick, goToEntry }) {
    this.#goToEntry = goToEntry;
    for (const subject of [...motives, ...sections]) {
      const card = new Card(subject.kind, subject.id);
      card.update({ ...subject, count: subject.entries.length });
      card.node.onclick = () => pick(subject);
      byId(`${subject.kind}s`).append(element("li", "", card.node));
      this.#cards.set(subject, card.node);
    }
    byId("no-motive").hidden = motives.length > 0;
    byId("motive-hint").hidden = !motives.length;
    byId("returning").hidden = !sections.length;
    byId("returning").firstElementChild.open = sections.length <= FEW_SECTIONS;
  }

  find(isWanted) {
    return this.#cards.keys().find(isWanted);
  }

  /** `index` is that of the entry that was gone to, or null. */
  show(picked, index) {
    for (const [subject, card] of this.#cards) card.ariaCurrent = subject === picked || null;
    byId("picked").hidden = byId("steps").hidden = !picked;
    if (!picked) return;
    if (picked !== this.#listed) this.#list(picked);
    byId("entries")
      .querySelectorAll("button")
      .forEach((button, each) => (button.ariaCurrent = each === index || null));
    const { length } = picked.entries;
    const all = `${length} ${length === 1 ? "entry" : "entries"}`;
    const place = index === null ? all : `${index + 1} of ${length}`;
    setText(byId("picked").firstElementChild, `${title(picked.kind, picked)}: ${all}`);
    setText(byId("entry"), `${title(picked.kind, picked)}: ${place}`);
  }

  /** Lights the cards of all that sounds at this time; with null, of none. */
  light(time) {
    for (const [{ entries }, card] of this.#cards) {
      const sounds = time !== null && entries.some(({ start, end }) => start <= time && time < end);
      card.classList.toggle("sounding", sounds);
    }
  }

  #list(picked) {
    this.#listed = picked;
    const items = picked.entries.map((entry, index) => {
      const words = ["time", "opening", "remarks"].map((s) => element("span", s, entry[s] ?? ""));
      const button = element("button", "", ...words);
      button.onclick = () => this.#goToEntry(index);
      return element("li", "", button);
    });
    byId("entries").replaceChildren(...items);
    for (const id of ["entries", "entry"]) tint(byId(id), picked.kind, picked.id);
  }
}
