// The live page: hands each frame to its parts, and draws the roll while something is moving.

import { Catalog } from "./catalog.js";
import { connect } from "./connection.js";
import { showControls, tell } from "./controls.js";
import { CueList } from "./cuelist.js";
import { drawCurves } from "./curves.js";
import { byId, surface } from "./dom.js";
import { Editor } from "./editor.js";
import { Lesson } from "./lesson.js";
import { Now, showForm } from "./now.js";
import { Playhead } from "./playhead.js";
import { drawRoll, pitchRange } from "./roll.js";
import { Score } from "./score.js";
import { Sounding } from "./sounding.js";
import { showStatus } from "./status.js";

const PAST_SECONDS = 12;
const FUTURE_SECONDS = 3.5;
const KEPT_SECONDS = PAST_SECONDS + 8;
/** How much of the way to a new pitch range each drawing goes: out quickly, back in slowly. */
const [WIDEN, NARROW] = [0.2, 0.01];

const wallClock = () => performance.now() / 1000;
const catalog = new Catalog((kind, id) => editor.open(kind, id));
const editor = new Editor(catalog);
const lesson = new Lesson({ view: shownTimes, latest: () => playhead.latest, redraw: schedule });
const [now, sounding, cueList] = [new Now(), new Sounding(), new CueList()];
let frame = { source: null, sources: {} };
let state = {};
let playhead, range, last, position, scheduled, wasOnline;
export let score;

function receive(next) {
  if (next.source !== frame.source) {
    closeDialogs();
    tell("");
  }
  frame = next;
  if (frame.fresh) {
    state = {};
    startOver();
  }
  Object.assign(state, frame.state);
  const changed = (name) => frame.fresh || name in frame.state;
  frame.events.forEach(hear);
  movePlayhead();
  // Here and not when drawing, since a hidden tab never draws.
  score.forget((lesson.selection ? playhead.now : playhead.latest) - KEPT_SECONDS);
  if (changed("catalog")) catalog.set(state.catalog);
  if (catalog.update()) editor.update();
  if (changed("catalog")) rename();
  if (changed("catalog") || changed("form")) showForm(state, catalog.entries.section);
  if (changed("controls")) showControls(state.controls);
  if (changed("programme")) cueList.set(state.programme);
  show(null);
  if (frame.fresh || frame.events.length) schedule();
}

function hear(event) {
  if (last && event.run !== last.run) {
    closeDialogs();
    startOver();
  }
  // Releases may have been lost in a gap, and would leave notes sounding for ever.
  if (last && event.seq > last.seq + 1) endAll(last.t);
  last = event;
  score.add(event);
  sounding.add(event, score);
  catalog.add(event);
  now.add(event);
  if (event.type === "position") position = event;
}

/** Only the music moves it, so that what was last played stays in view, and can be taught. */
function movePlayhead() {
  const held = score.notes.values().some((note) => note.end === Infinity);
  const event = frame.events.findLast(({ type }) => held || type === "release");
  if (event && event.run === last.run) {
    playhead.observe(event.t, wallClock() - frame.age - (last.t - event.t));
  }
}

/** What a source said is shown as present only for as long as it is known to be there. */
function show(trouble) {
  const online = !trouble && frame.sources[frame.source] === "online";
  if (!online) {
    endAll(playhead.latest);
    now.clear();
    position = null;
    if (wasOnline && trouble !== "stalled") closeDialogs();
  }
  wasOnline = online || (wasOnline && trouble === "stalled");
  showStatus(frame, trouble, state, last);
  now.show(online ? state.now : undefined);
  catalog.light(sounding.ids, now.isPlaying ? state.now?.section?.id : null);
  cueList.move(position);
  lesson.enabled = online && !frame.read_only;
  document.body.classList.toggle("read-only", frame.read_only ?? true);
  for (const fieldset of document.querySelectorAll("fieldset")) fieldset.disabled = !online;
}

function startOver() {
  [score, playhead, range, last, position] = [new Score(), new Playhead(), null, null, null];
  for (const part of [catalog, now, sounding]) part.clear();
}

/** Ids and times mean something else to another source, or after a restart. */
function closeDialogs() {
  editor.close();
  lesson.close();
}

function endAll(t) {
  score.stop(t);
  sounding.clear();
}

function rename() {
  for (const [kind, entries] of Object.entries(catalog.entries)) {
    for (const { id, name } of entries.values()) score.rename(kind, id, name);
  }
  schedule();
}

export function shownTimes() {
  return { from: playhead.now - PAST_SECONDS, to: playhead.now + FUTURE_SECONDS, now: playhead.now };
}

function schedule() {
  scheduled ??= requestAnimationFrame(draw);
}

function draw() {
  scheduled = null;
  if (!lesson.selection && playhead.move(wallClock())) schedule();
  const times = shownTimes();
  const seen = score.between(times.from - 1, times.to);
  const { low, high } = pitchRange(seen);
  range ??= { low, high };
  range.low += (low - range.low) * (low < range.low ? WIDEN : NARROW);
  range.high += (high - range.high) * (high > range.high ? WIDEN : NARROW);
  const view = { ...times, ...range, selection: lesson.selection };
  const [roll, curves] = [surface(byId("roll")), surface(byId("curves"))];
  drawRoll(roll, seen, view);
  drawCurves(curves, seen, view);
}

startOver();
new ResizeObserver(schedule).observe(byId("roll"));
const isBusy = () => Boolean(lesson.selection || document.querySelector("dialog[open]"));
connect(receive, isBusy, (trouble) => {
  const summedUp = last?.type === "summary" && frame.broker_connected === null;
  show(summedUp ? "stopped" : trouble);
});
