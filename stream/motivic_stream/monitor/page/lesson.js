// Teaches a motive: a stretch of the roll, chosen by pointer or by key, or what was just played.

import { request } from "./connection.js";
import { tell } from "./controls.js";
import { byId, setText } from "./dom.js";
import { clockTime } from "./theme.js";

const LEAST_DRAG_PIXELS = 6;
const FIRST_SECONDS = 3;
const STEP_SECONDS = 0.25;

export class Lesson {
  /** `{from, to}` while a stretch is being chosen or named. The roll then stands still. */
  selection = null;
  enabled = false;
  #dialog = byId("lesson");
  #times;
  #redraw;

  /** `roll` has the `view` that is drawn, the time of the `latest` event, and `redraw`. */
  constructor(roll) {
    this.#redraw = roll.redraw;
    this.#watchPointer(byId("roll"), roll);
    byId("roll").onkeydown = (event) => this.#press(event, roll.view());
    byId("roll").onblur = () => this.#dialog.open || this.#select(null);
    byId("keep").onclick = () => this.#open({ until: roll.latest() }, "Keep what I just played");
    this.#dialog.onclose = () => this.#select(null);
    byId("teach").onsubmit = async (event) => {
      event.preventDefault();
      const name = event.target.text.value.trim();
      const failure = await request("teach", { name, ...this.#times });
      setText(this.#dialog.querySelector(".failure"), failure ?? "");
      if (failure) return;
      this.close();
      tell(`Learnt “${name}”.`);
    };
  }

  close() {
    this.#dialog.close();
    this.#select(null);
  }

  #watchPointer(canvas, roll) {
    let pressed = null;
    const time = ({ clientX }) => {
      const { from, to } = roll.view();
      const { left, width } = canvas.getBoundingClientRect();
      return from + Math.max(0, Math.min(1, (clientX - left) / width)) * (to - from);
    };
    canvas.onpointerdown = (event) => {
      if (!this.enabled || event.button) return;
      canvas.setPointerCapture(event.pointerId);
      pressed = { x: event.clientX, t: time(event) };
      this.#select(pressed.t, pressed.t);
    };
    canvas.onpointermove = (event) => pressed && this.#select(pressed.t, time(event));
    canvas.onpointerup = canvas.onpointercancel = ({ type, clientX }) => {
      const dragged = type === "pointerup" && Math.abs(clientX - pressed?.x) >= LEAST_DRAG_PIXELS;
      pressed = null;
      if (dragged && this.selection) this.#name();
      else this.#select(null);
    };
  }

  #press(event, { from, now }) {
    const step = { ArrowLeft: -STEP_SECONDS, ArrowRight: STEP_SECONDS }[event.key];
    const { selection } = this;
    const within = (t) => Math.max(from, Math.min(now, t));
    if (!this.enabled) return;
    if (event.key === "Escape") this.#select(null);
    else if (event.key === "Enter" && selection) this.#name();
    else if (!step) return;
    else if (!selection) this.#select(now - FIRST_SECONDS, now);
    else if (event.shiftKey) this.#select(selection.from, within(selection.to + step));
    else this.#select(within(selection.from + step), selection.to);
    event.preventDefault();
  }

  #select(a, b) {
    this.selection = a === null ? null : { from: Math.min(a, b), to: Math.max(a, b) };
    this.#redraw();
  }

  #name() {
    const { from, to } = this.selection;
    const heading = `Teach the tune from ${clockTime(Math.max(0, from))} to ${clockTime(Math.max(0, to))}`;
    this.#open({ since: from, until: to }, heading);
  }

  #open(times, heading) {
    this.#times = times;
    setText(byId("lesson-title"), heading);
    setText(this.#dialog.querySelector(".failure"), "");
    byId("teach").reset();
    this.#dialog.showModal();
  }
}
