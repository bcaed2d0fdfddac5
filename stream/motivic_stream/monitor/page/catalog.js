// The whole catalog as cards. Their order depends on the catalog alone, so a reload moves nothing.

import { Card } from "./card.js";
import { byId, element, setText } from "./dom.js";
import { showList } from "./lists.js";
import { title } from "./theme.js";

const namedFirst = (a, b) => Boolean(b.name) - Boolean(a.name) || a.id - b.id;

export class Catalog {
  /** For each kind, the entries by id, merged ones too. */
  entries = { motive: new Map(), section: new Map() };
  #cards = { motive: new Map(), section: new Map() };
  #published = { next_id: 0, motives: [], sections: [] };
  /** The latest cue of each motive, which the published catalog may lag by some seconds. */
  #cued = new Map();
  #lit = new Set();
  #changed = true;

  /** `onPick` gets a card's kind and id. */
  constructor(onPick) {
    byId("catalog").onclick = ({ target }) => {
      const { kind, id } = target.closest(".card")?.dataset ?? {};
      if (kind) onPick(kind, Number(id));
    };
    byId("find").oninput = () => this.#render();
  }

  /** Takes a published catalog, or none. */
  set(published = { next_id: 0, motives: [], sections: [] }) {
    this.#published = published;
    this.#changed = true;
    const ids = new Set(published.motives.map(({ id }) => id));
    for (const id of this.#cued.keys()) if (id < published.next_id && !ids.has(id)) this.#cued.delete(id);
  }

  clear() {
    this.#cued.clear();
    this.#changed = true;
  }

  add(event) {
    const { type, phase, id, name, count } = event;
    if (type === "forgotten") this.#cued.delete(id);
    else if (type === "motive" && (phase === "discovered" || phase === "completed")) {
      const notes = this.#cued.get(id)?.notes ?? event.earlier[0] ?? event.notes;
      this.#cued.set(id, { id, name, count, notes });
    } else return;
    this.#changed = true;
  }

  /** Those that are cued under their own ids, the named first. */
  mains(kind) {
    return [...this.entries[kind].values()].filter(({ into }) => !into).sort(namedFirst);
  }

  /** Returns whether anything had changed. */
  update() {
    if (!this.#changed) return false;
    this.#changed = false;
    const { motives, sections, next_id } = this.#published;
    // The same notes are kept as the same array, so that no card draws its shape again.
    const byIds = (kind, entries) =>
      new Map(
        entries.map((entry) => {
          const { notes } = this.entries[kind].get(entry.id) ?? entry;
          const same = `${notes[0]} ${notes.at(-1)}` === `${entry.notes[0]} ${entry.notes.at(-1)}`;
          return [entry.id, same ? { ...entry, notes } : entry];
        }),
      );
    const counted = (entry) => ({
      ...entry,
      count: Math.max(entry.count, this.#cued.get(entry.id)?.count ?? 0),
    });
    const newer = [...this.#cued.values()].filter(({ id }) => id >= next_id);
    this.entries = {
      motive: byIds("motive", [...motives.map(counted), ...newer]),
      section: byIds("section", sections),
    };
    this.#render();
    return true;
  }

  /** Lights these motives' cards and this section's, and no others. */
  light(motives, section) {
    const cards = [...motives].map((id) => this.#cards.motive.get(id));
    const lit = new Set([...cards, this.#cards.section.get(section)].filter(Boolean));
    for (const card of lit.union(this.#lit)) card.node.classList.toggle("sounding", lit.has(card));
    this.#lit = lit;
  }

  #render() {
    const sought = byId("find").value.trim().toLowerCase();
    for (const [kind, cards] of Object.entries(this.#cards)) {
      const all = this.mains(kind);
      for (const id of cards.keys()) if (!this.entries[kind].has(id)) cards.delete(id);
      const found = all.filter((entry) => title(kind, entry).toLowerCase().includes(sought));
      for (const entry of found) {
        if (!cards.has(entry.id)) cards.set(entry.id, new Card(kind, entry.id));
        cards.get(entry.id).update(entry);
        cards.get(entry.id).node.classList.toggle("muted", Boolean(entry.muted));
      }
      setText(byId(`${kind}-total`), sought ? `${found.length} of ${all.length}` : `${all.length}`);
      const item = (id) => element("li", "", cards.get(id).node);
      showList(byId(`${kind}s`), families(found), ([id, ...parts]) => {
        const node = item(id);
        if (parts.length) node.append(element("ol", "parts", ...parts.map(item)));
        return node;
      });
    }
  }
}

/** Lists of ids: one that is named or has no parent, and then the parts that lie within it. */
function families(entries) {
  const known = new Map(entries.map((entry) => [entry.id, entry]));
  const head = (entry) => {
    const parent = known.get(entry.parent);
    return !entry.name && parent?.notes.length > entry.notes.length ? head(parent) : entry;
  };
  const parts = Map.groupBy(entries, head);
  return entries
    .filter((entry) => parts.has(entry))
    .map((entry) => [...new Set([entry, ...parts.get(entry)])].map(({ id }) => id));
}
