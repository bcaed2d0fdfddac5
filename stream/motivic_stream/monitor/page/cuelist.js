// The markers of the piece that is being followed, with the time to each, and a way to go there.

import { ask } from "./controls.js";
import { byId, element, setText } from "./dom.js";
import { showList } from "./lists.js";
import { clockTime } from "./theme.js";

/** How many of the markers ahead get a countdown. */
const COUNTED = 12;
const SURE = 0.5;

export class CueList {
  #list = byId("cues").firstChild;
  #pieces = [];
  #position = null;
  #markers = [];
  #next = -1;

  constructor() {
    byId("piece").onchange = () => this.#showMarkers();
  }

  /** Takes the source's `programme` state. */
  set({ pieces } = { pieces: [] }) {
    this.#pieces = pieces;
    byId("following").hidden = !pieces.length;
    showList(byId("piece"), pieces.map(({ name }) => name), (name) => new Option(name, name));
    this.#showMarkers();
  }

  /** Takes a `position` event, or null if the place is unknown. */
  move(position) {
    const turned = position && position.piece !== this.#position?.piece;
    this.#position = position;
    if (turned && position.piece !== byId("piece").value) {
      byId("piece").value = position.piece;
      this.#showMarkers();
    } else this.#count();
  }

  #showMarkers() {
    const piece = byId("piece").value;
    const markers = this.#pieces.find(({ name }) => name === piece)?.markers ?? [];
    this.#markers = markers[0]?.[0] > 0 ? [[0, null], ...markers] : markers;
    const rows = this.#markers.map(([at, name]) => ({ piece, at, name: name ?? "The top" }));
    showList(this.#list, rows, ({ at, name }) => {
      const button = element("button", "commands", "Set");
      button.ariaLabel = `Set the place to ${name}`;
      button.onclick = () => ask("locate", { piece, at }, `Waiting at ${name}.`);
      const parts = [element("time", "", clockTime(at)), element("span", "", name)];
      return element("li", "", ...parts, element("b"), button);
    });
    this.#count();
  }

  #count() {
    const position = this.#position?.piece === byId("piece").value ? this.#position : null;
    const sure = position?.confidence >= SURE;
    const place = position && `${sure ? "at" : "lost after"} ${clockTime(position.at)}`;
    setText(byId("place"), place ?? "not begun");
    const isNext = ([at, name]) => name === position.next && at >= position.at - 1;
    const next = position?.next == null ? -1 : this.#markers.findIndex(isNext);
    const rows = this.#list.children;
    for (const counted of this.#list.querySelectorAll("b:not(:empty)")) counted.textContent = "";
    this.#list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (next < 0) return;
    rows[next].ariaCurrent = "step";
    for (const [index, [at]] of this.#markers.slice(next, sure ? next + COUNTED : 0).entries()) {
      const seconds = position.next_in + (at - this.#markers[next][0]) / position.tempo;
      const text = seconds < 60 ? `${seconds.toFixed(1)} s` : clockTime(seconds);
      setText(rows[next + index].querySelector("b"), `in ${text}`);
    }
    if (next !== this.#next) this.#list.scrollTop = rows[Math.max(0, next - 1)].offsetTop;
    this.#next = next;
  }
}
