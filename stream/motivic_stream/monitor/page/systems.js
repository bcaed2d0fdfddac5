// The picture's score: its systems on the screen, with the cursor, and all of them on paper.

import { element, sizeOf } from "./dom.js";
import { cutIntoSystems } from "./system.js";
import { PRINT_INK } from "./theme.js";

const [SYSTEM_SECONDS, NARROW_SYSTEM_SECONDS] = [20, 10];
const NARROW_PIXELS = 700;
const PRINT_SIZE = { width: 850, em: 12, scale: 2 };

export class Systems {
  #node;
  #piece;
  #actions;
  #systems = [];
  /** Those near enough to the screen to be drawn. */
  #near = new Set();
  #watcher = new IntersectionObserver((changes) => this.#come(changes), { rootMargin: "100% 0px" });
  #cursor = element("div", "cursor");
  #time = 0;
  #size;
  #shown = { hidden: new Set() };
  #look = {};

  /** `actions` are `seek(time)` and `pickSpan(span)`. */
  constructor(node, sheet, piece, actions) {
    [this.#node, this.#piece, this.#actions] = [node, piece, actions];
    this.#cut();
    addEventListener("resize", () => this.#cut());
    addEventListener("beforeprint", () => sheet.replaceChildren(...this.#printed()));
    addEventListener("afterprint", () => sheet.replaceChildren());
  }

  /** Which channels are `hidden`, and whether there are `ostinatos` and `curves`. */
  show(shown) {
    this.#shown = shown;
    for (const system of this.#systems) system.fit(shown);
    this.restyle({});
  }

  /** Changes the roll's view: its `focus`, `selection` or `byInstrument`. */
  restyle(look) {
    Object.assign(this.#look, look);
    for (const system of this.#near) system.draw(this.#look);
  }

  /** To `follow` is to turn to the next system, unless the reader has scrolled away. */
  moveCursor(time, follow = false) {
    this.#time = time;
    const system = this.#systems.findLast(({ start }) => start <= time);
    if (!system) return;
    this.#cursor.style.left = `${(100 * (time - system.from)) / (system.to - system.from)}%`;
    if (this.#cursor.parentNode === system.node) return;
    const turns = follow && this.#isCursorInView();
    system.node.append(this.#cursor);
    if (turns) this.reveal();
  }

  reveal() {
    this.#cursor.parentNode?.scrollIntoView({ block: "nearest" });
  }

  #isCursorInView() {
    const { top, bottom } = this.#cursor.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  }

  #cut() {
    const size = { ...sizeOf(this.#node), height: null };
    if (!size.width || JSON.stringify(size) === JSON.stringify(this.#size)) return;
    this.#size = size;
    const wasInView = this.#isCursorInView() && scrollY > this.#node.offsetTop;
    const seconds = size.width < NARROW_PIXELS ? NARROW_SYSTEM_SECONDS : SYSTEM_SECONDS;
    this.#watcher.disconnect();
    this.#near.clear();
    this.#systems = cutIntoSystems(this.#piece, seconds, size);
    this.show(this.#shown);
    this.#node.replaceChildren(...this.#systems.map(({ node }) => node));
    for (const system of this.#systems) {
      system.node.onclick = (event) => this.#click(system, event);
      this.#watcher.observe(system.node);
    }
    this.moveCursor(this.#time);
    if (wasInView) this.reveal();
  }

  #come(changes) {
    const byNode = new Map(this.#systems.map((system) => [system.node, system]));
    for (const { target, isIntersecting } of changes) {
      const system = byNode.get(target);
      if (system && isIntersecting) {
        this.#near.add(system);
        system.draw(this.#look);
      } else if (this.#near.delete(system)) system.erase();
    }
  }

  #click(system, { clientX, clientY }) {
    const { left, top, width } = system.node.getBoundingClientRect();
    const span = system.spanAt(clientX - left, clientY - top);
    if (span && !span.period) this.#actions.pickSpan(span);
    else this.#actions.seek(system.from + ((clientX - left) / width) * (system.to - system.from));
  }

  #printed() {
    return cutIntoSystems(this.#piece, SYSTEM_SECONDS, PRINT_SIZE).map((system) => {
      system.fit(this.#shown);
      system.draw({ ...this.#look, selection: null, ink: PRINT_INK });
      return system.node;
    });
  }
}
