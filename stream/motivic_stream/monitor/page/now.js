// Where the music is: the form so far, the section, phrase, beat, key and chord, and the levels.

import { byId, element, setText } from "./dom.js";
import { showList } from "./lists.js";
import { clockTime, colour, title } from "./theme.js";

const LEVELS = ["familiarity", "surprise", "progress", "loudness"];
const NONE = "–";

export class Now {
  #phrase;
  #beat;
  #levels;
  #silent;

  get isPlaying() {
    return this.#levels.density > 0 && !this.#silent;
  }

  clear() {
    [this.#phrase, this.#beat, this.#levels] = [null, null, {}];
  }

  add(event) {
    if (event.type === "beat") this.#beat = event.number;
    if (event.type === "note" || event.type === "silence") this.#silent = event.type === "silence";
    if (event.line) return;
    if (event.type === "levels") this.#levels = event;
    if (event.type === "boundary" && event.level === "phrase") {
      this.#phrase = `since ${clockTime(event.onset)}`;
    }
    if (event.type === "ending") this.#phrase = "ending";
    if (event.type === "silence") this.#phrase = null;
  }

  /** Takes the source's `now` state. */
  show({ section, key, chord, bpm } = {}) {
    setText(byId("section"), section ? title("section", section) : NONE);
    byId("section").style.color = section ? colour("section", section.id) : "";
    setText(byId("phrase"), this.#phrase ?? NONE);
    setText(byId("beat"), bpm ? `${this.#beat ?? NONE} at ${Math.round(bpm)} bpm` : NONE);
    setText(byId("key"), key?.name ?? NONE);
    setText(byId("chord"), chord?.name ?? NONE);
    showList(byId("levels"), LEVELS, (name) =>
      element("div", "", element("dt", "", name), element("dd", "", element("i"))),
    );
    for (const [index, bar] of byId("levels").querySelectorAll("i").entries()) {
      bar.style.scale = `${Math.max(0, Math.min(1, this.#levels[LEVELS[index]] ?? 0))} 1`;
    }
  }
}

/** A section that has been forgotten leaves the form. A frozen catalog lacks the new ones too. */
export function showForm({ form = [], catalog, controls }, sections) {
  const runs = [];
  for (const { id: played, start } of form) {
    const id = sections.get(played)?.into ?? played;
    if (!sections.has(id) && id < catalog?.next_section_id && !controls?.frozen) continue;
    if (runs.at(-1)?.id === id) runs.at(-1).times++;
    else runs.push({ id, name: sections.get(id)?.name, start, times: 1 });
  }
  const list = byId("form");
  showList(list, runs, (run) => {
    const item = element("li", "", title("section", run) + (run.times > 1 ? ` ×${run.times}` : ""));
    item.style.background = colour("section", run.id);
    item.title = `From ${clockTime(run.start)}`;
    return item;
  });
  if (!list.matches(":hover, :focus")) list.scrollLeft = list.scrollWidth;
}
