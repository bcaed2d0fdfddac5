// The chart of a whole piece's form: its sections, its keys, and a labelled row for each motive.

import { element } from "./dom.js";
import { LABELS } from "./strips.js";
import { clockTime, tint, title } from "./theme.js";

const MOST_TICKS = 6;
const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800];
const KEY_STEPS = { ArrowLeft: -1, ArrowRight: 1, PageDown: -10, PageUp: 10 };
/** The arrow keys cross the piece in so many steps, of a second at least. */
const STEPS_ACROSS = 100;

export class Form {
  #chart = element("div");
  #cursor = element("div", "cursor");
  /** The nodes of each motive and section, which are dimmed when another of its kind is picked. */
  #parts = [];
  #duration;
  #time = 0;

  /** `actions` are `pick(subject)`, `seek(time)` and `reveal()`. */
  constructor(node, { duration, motives, score }, actions) {
    this.#duration = duration || 1;
    const rows = [
      this.#strip("Sections", score.sections, LABELS.sections, "section"),
      this.#strip("Keys", score.keys, LABELS.keys),
      ...motives.map((motive) => this.#motiveRow(motive, actions)),
      { label: element("span"), row: this.#axis() },
    ].filter(({ row }) => row.children.length);
    node.append(...rows.map(({ label }) => label), this.#chart);
    for (const { label } of rows) label.classList.add("label");
    this.#chart.append(...rows.map(({ row }) => row), this.#cursor);
    this.#chart.style.gridRow = `1 / span ${rows.length}`;
    Object.assign(this.#chart, { id: "chart", tabIndex: 0, role: "slider" });
    Object.assign(this.#chart, { ariaLabel: "Time in the piece", ariaValueMax: duration });
    this.#listen(actions);
  }

  moveCursor(time) {
    this.#time = time;
    this.#cursor.style.left = this.#percent(time);
    this.#chart.ariaValueNow = Math.round(time);
    this.#chart.ariaValueText = clockTime(time);
  }

  pickOut(picked) {
    for (const { kind, id, node } of this.#parts) {
      node.classList.toggle("dimmed", kind === picked?.kind && id !== picked.id);
    }
  }

  #listen({ seek, reveal }) {
    this.#chart.onclick = ({ clientX }) => {
      const { left, width } = this.#chart.getBoundingClientRect();
      seek(((clientX - left) / width) * this.#duration);
      reveal();
    };
    this.#chart.onkeydown = (event) => {
      const step = KEY_STEPS[event.key] * Math.max(1, Math.round(this.#duration / STEPS_ACROSS));
      const time = { Home: 0, End: this.#duration }[event.key] ?? this.#time + step;
      if (event.key === "Enter") reveal();
      if (Number.isNaN(time) || event.altKey || event.metaKey) return;
      event.preventDefault();
      seek(time);
    };
  }

  #strip(name, timeline, labelsOf, kind) {
    const blocks = timeline.values().map((item) => {
      const labels = labelsOf(item);
      const node = this.#block(item, element("span", "", labels.at(-1)));
      node.title = `${labels[0]}, from ${clockTime(item.start)}`;
      return kind ? this.#part(kind, item.id, node) : node;
    });
    return { label: element("span", "", name), row: element("div", "row strip", ...blocks) };
  }

  #motiveRow(motive, { pick }) {
    const label = element("button", "", title("motive", motive));
    label.onclick = () => pick(motive);
    // Its card is the way to it by keyboard.
    label.tabIndex = -1;
    const row = element("div", "row", ...motive.entries.map((entry) => this.#block(entry)));
    for (const node of [label, row]) this.#part("motive", motive.id, node);
    return { label, row };
  }

  #axis() {
    const least = this.#duration / MOST_TICKS;
    const step = TICK_SECONDS.find((each) => each >= least) ?? Math.ceil(least / 3600) * 3600;
    const row = element("div", "row axis");
    for (let time = 0; time < this.#duration - step / 2; time += step) {
      row.append(this.#block({ start: time, end: time + step }, clockTime(time)));
    }
    return row;
  }

  #block({ start, end }, ...children) {
    const node = element("div", "", ...children);
    node.style.left = this.#percent(start);
    node.style.width = this.#percent(Math.min(end, this.#duration) - start);
    return node;
  }

  #part(kind, id, node) {
    this.#parts.push({ kind, id, node });
    return tint(node, kind, id);
  }

  #percent(seconds) {
    return `${(100 * seconds) / this.#duration}%`;
  }
}
