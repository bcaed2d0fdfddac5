// The picture of a whole piece: its motives, its form, then the roll in systems like a score's.

import { drawCurves } from "./curves.js";
import { byId, element, surface } from "./dom.js";
import { AXIS_EMS, ROW_EMS, drawForm } from "./form.js";
import { Gallery } from "./gallery.js";
import { drawRoll, pitchRange } from "./roll.js";
import { LANES, Score } from "./score.js";

const SYSTEM_SECONDS = 20;
const FORM_ROWS = 16;

const piece = JSON.parse(byId("piece").textContent);
const score = new Score();
const gallery = new Gallery(byId("gallery"));
const systems = new Map();
const onScreen = new Set();
let focus = null;

function drawSystem(node) {
  const from = node.dataset.index * SYSTEM_SECONDS - 0.2;
  // The last second is shown again in the next system, clear of the labels.
  const to = from + SYSTEM_SECONDS + 1.5;
  const seen = score.between(from, to);
  const lanes = Math.min(LANES, Math.max(0, ...seen.spans.map((span) => span.lane + 1)));
  const view = { from, to, lanes, focus, ...pitchRange(seen) };
  drawRoll(surface(node.firstChild), seen, view);
  drawCurves(surface(node.lastChild), seen, view);
}

function drawAll() {
  const ids = piece.motives.slice(0, FORM_ROWS).map((motive) => motive.id);
  if (focus && !ids.includes(focus)) ids[FORM_ROWS - 1] = focus;
  byId("form").style.height = `${ids.length * ROW_EMS + AXIS_EMS}rem`;
  drawForm(surface(byId("form")), score, { ids, duration: piece.duration || 1, focus });
  gallery.redraw();
  onScreen.forEach(drawSystem);
}

// Only systems near the screen have pixels: all those of a sonata would take gigabytes.
const watcher = new IntersectionObserver(
  (changes) => {
    for (const { target, isIntersecting } of changes) {
      if (isIntersecting) {
        onScreen.add(target);
        drawSystem(target);
      } else {
        onScreen.delete(target);
        for (const canvas of target.children) canvas.width = 0;
      }
    }
  },
  { rootMargin: "150% 0px" },
);

for (const event of piece.events) score.add(event);
for (const note of piece.phrases) score.mark("phrase", note, 0.7);
for (const motive of piece.motives) {
  gallery.motives.set(motive.id, motive);
  for (const { channel, notes, variation } of motive.hearings) {
    score.addOccurrence(channel, notes, { id: motive.id, name: motive.name, variation });
  }
}
gallery.render();
for (const { start } of score.notes.values()) {
  const index = Math.floor(start / SYSTEM_SECONDS);
  if (systems.has(index)) continue;
  const node = element("div", "system", element("canvas"), element("canvas"));
  node.dataset.index = index;
  systems.set(index, node);
  byId("systems").append(node);
  watcher.observe(node);
}

byId("gallery").onclick = ({ target }) => {
  const id = Number(target.closest("li")?.dataset.id);
  focus = id === focus ? null : id;
  for (const card of byId("gallery").children) {
    card.ariaCurrent = Number(card.dataset.id) === focus ? "true" : null;
  }
  drawAll();
};
byId("form").onclick = ({ offsetX, target }) => {
  const t = (offsetX / target.clientWidth) * piece.duration;
  systems.get(Math.floor(t / SYSTEM_SECONDS))?.scrollIntoView();
};
addEventListener("resize", drawAll);
drawAll();
