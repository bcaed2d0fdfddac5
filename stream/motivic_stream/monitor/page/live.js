// The live page: folds each frame into the score, and draws while there is something moving.

import { connect } from "./connection.js";
import { drawCurves } from "./curves.js";
import { byId, surface } from "./dom.js";
import { Gallery } from "./gallery.js";
import { Playhead } from "./playhead.js";
import { drawRoll, pitchRange } from "./roll.js";
import { Score } from "./score.js";
import { showHealth, showLevels, showNotice, showSources } from "./status.js";

const PAST_SECONDS = 12;
const FUTURE_SECONDS = 3.5;
const KEPT_SECONDS = PAST_SECONDS + 8;
const CARDS = 10;
/** How much of the way to a new pitch range each drawing goes: out quickly, back in slowly. */
const [WIDEN, NARROW] = [0.2, 0.01];

const wallClock = () => performance.now() / 1000;
const gallery = new Gallery(byId("gallery"), CARDS);
let playhead, range, last, state, scheduled;
export let score;

function startOver() {
  [score, playhead, range, last] = [new Score(), new Playhead(), null, null];
  gallery.motives.clear();
  gallery.render();
  showLevels({});
}

function receive(frame) {
  if (frame.fresh) {
    state = {};
    startOver();
  }
  Object.assign(state, frame.state);
  let levels;
  let { catalog } = frame.state;
  for (const event of frame.events) {
    if (last && event.run !== last.run) {
      startOver();
      catalog = state.catalog;
    }
    // Releases may have been lost in a gap, and would leave notes sounding for ever.
    if (last && event.seq > last.seq + 1) score.stop(last.t);
    last = event;
    score.add(event);
    gallery.add(event);
    if (event.type === "levels" && !event.line) levels = event;
  }
  if (frame.events.length) playhead.observe(frame.events.at(-1).t, wallClock() - frame.age);
  if (frame.sources[frame.source] !== "online") score.stop(playhead.latest);
  // Here and not when drawing, since a hidden tab never draws.
  score.forget(playhead.latest - KEPT_SECONDS);
  if (catalog) gallery.merge(catalog);
  gallery.render();
  if (levels) showLevels(levels);
  showSources(frame);
  showHealth(frame, state, last);
  showNotice(frame, state, last);
  if (frame.fresh || frame.events.length) schedule();
}

function lose() {
  score.stop(playhead.latest);
  showHealth(null, {}, last);
  showNotice(null, {}, last);
}

function schedule() {
  scheduled ??= requestAnimationFrame(draw);
}

function draw() {
  scheduled = null;
  if (playhead.move(wallClock())) schedule();
  const { now } = playhead;
  const [from, to] = [now - PAST_SECONDS, now + FUTURE_SECONDS];
  const seen = score.between(from - 1, to);
  const { low, high } = pitchRange(seen);
  range ??= { low, high };
  range.low += (low - range.low) * (low < range.low ? WIDEN : NARROW);
  range.high += (high - range.high) * (high > range.high ? WIDEN : NARROW);
  const view = { from, to, now, ...range };
  const [roll, curves] = [surface(byId("roll")), surface(byId("curves"))];
  drawRoll(roll, seen, view);
  drawCurves(curves, seen, view);
}

startOver();
addEventListener("resize", () => {
  gallery.redraw();
  schedule();
});
connect(receive, lose);
