// The dialog for one motive or section: hear it, name it, merge it, mute it or forget it.

import { request } from "./connection.js";
import { tell } from "./controls.js";
import { byId, element, setText } from "./dom.js";
import { showList } from "./lists.js";
import { Sound } from "./sound.js";
import { colour, title } from "./theme.js";

/** For a note whose length the catalog does not have. */
const USUAL_SECONDS = 0.4;

export class Editor {
  #dialog = byId("editor");
  #sound = new Sound();
  #catalog;
  #kind;
  #id;

  constructor(catalog) {
    this.#catalog = catalog;
    this.#dialog.onclose = () => this.#hear(false);
    byId("hear").onclick = () => this.#hear(!this.#sound.playing);
    byId("mute").onclick = () => this.#ask("mute", { muted: !this.#entry.muted });
    byId("forget").onclick = () => this.#ask("forget", {}, `Forgot ${this.#title}.`);
    byId("rename").onsubmit = (event) => {
      event.preventDefault();
      const name = event.target.text.value.trim();
      this.#ask("name", { name }, `${this.#title} is now called “${name}”.`);
    };
    byId("merge").onsubmit = (event) => {
      event.preventDefault();
      this.#merge(Number(event.target.other.value));
    };
  }

  open(kind, id) {
    [this.#kind, this.#id] = [kind, id];
    byId("rename").text.value = this.#entry.name ?? "";
    byId("editor-title").style.color = colour(kind, id);
    this.#fail("");
    this.#dialog.showModal();
    this.update();
    byId("merge").other.value = "";
  }

  close() {
    this.#dialog.close();
  }

  /** Follows the catalog, which someone else may change too. */
  update() {
    if (!this.#dialog.open) return;
    const [kind, entry] = [this.#kind, this.#entry];
    if (!entry || entry.into) return this.close();
    const titled = (entries) => entries.map((each) => [each.id, title(kind, each)]);
    setText(byId("editor-title"), this.#title);
    setText(byId("mute"), entry.muted ? "Unmute" : "Mute");
    const { other } = byId("merge");
    const chosen = other.value;
    const others = titled(this.#catalog.mains(kind).filter((each) => each !== entry));
    showList(other, [["", "Merge with…"], ...others], ([id, text]) => new Option(text, id));
    other.value = chosen;
    const merged = [...this.#catalog.entries[kind].values()].filter(({ into }) => into === entry.id);
    showList(byId("merged"), titled(merged), ([id, text]) => {
      const button = element("button", "", "Part them");
      button.onclick = () => this.#ask("merge", { id, into: null });
      return element("li", "", element("span", "", `${text} is merged into it.`), button);
    });
  }

  get #entry() {
    return this.#catalog.entries[this.#kind].get(this.#id);
  }

  get #title() {
    return title(this.#kind, this.#entry);
  }

  /** The one that stays is this one, unless only the other has a name. */
  #merge(id) {
    const other = this.#catalog.entries[this.#kind].get(id);
    const [main, merged] = other.name && !this.#entry.name ? [other, this.#entry] : [this.#entry, other];
    const news = `${title(this.#kind, merged)} is now cued as ${title(this.#kind, main)}.`;
    this.#ask("merge", { id: merged.id, into: main.id }, news);
  }

  /** With `news` to tell, that is the end of the dialog. */
  async #ask(action, payload, news) {
    const failure = await request(action, { id: this.#id, of: this.#kind, ...payload });
    this.#fail(failure ?? "");
    if (failure && !this.#dialog.open) tell(failure, true);
    if (failure || !news) return;
    this.close();
    tell(news);
  }

  #fail(text) {
    setText(this.#dialog.querySelector(".failure"), text);
  }

  #hear(play) {
    setText(byId("hear"), play ? "Stop" : "Hear it");
    if (!play) return this.#sound.stop();
    const { notes, lengths = [], drum } = this.#entry;
    const sounds = notes.map(([start, pitch], index) => {
      return { start, end: start + (lengths[index] ?? USUAL_SECONDS), pitch, drum };
    });
    this.#sound.play(sounds, notes[0]?.[0], () => this.#hear(false));
  }
}
