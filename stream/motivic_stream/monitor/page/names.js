// The names of motives, and short forms of them for short bars.

import { title } from "./theme.js";

const SHORT_ENOUGH = 12;

export class Names {
  #byId = new Map();
  /** The names by their abbreviations; worked out anew when it is next needed. */
  #sharing = null;

  /** Whether this is news. */
  set(id, name) {
    if ((this.#byId.get(id) ?? "") === (name ?? "")) return false;
    if (name) this.#byId.set(id, name);
    else this.#byId.delete(id);
    this.#sharing = null;
    return true;
  }

  /** The least that tells a motive from the others: its number, only if it has no name. */
  shortest(motive) {
    if (!motive.name) return String(motive.id);
    this.#sharing ??= Map.groupBy(new Set(this.#byId.values()), abbreviated);
    const short = abbreviated(motive.name);
    return title("motive", this.#sharing.get(short)?.length > 1 ? motive : { name: short });
  }
}

/** "Turkish march theme" is "T.m. theme": like names tend to differ in a number or at the end. */
function abbreviated(name) {
  const words = name.trim().split(/\s+/);
  if (name.length <= SHORT_ENOUGH || words.length < 2) return name;
  const last = words.pop();
  const initials = words.map((word) => (/\d/.test(word) ? word : `${[...word][0]}.`));
  return `${initials.join("")} ${last}`;
}
