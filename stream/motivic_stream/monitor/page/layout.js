// Shares out the roll's height. From the top: sections, keys, bars, pitches, drums, chords, times.

import { LANE_EMS, layBars } from "./bars.js";
import { PADS, padOf } from "./pads.js";
import { CHORDS_EMS, STRIP_EMS } from "./strips.js";

const FLAG_EMS = 1;
const PAD_EMS = 0.8;
const AXIS_EMS = 1.5;
const SEMITONE_EMS = 0.32;
/** Lanes grow thinner, so as to take no more of the height than this. */
const [STILL_SHARE, SCROLLING_SHARE] = [0.5, 0.36];
/** Drums take no more of the notes' height than this, unless they play alone. */
const DRUMS_SHARE = 0.38;
const LEAST_SCROLLING_LANES = 3;
/** How much of the way to a new number of lanes each drawing goes: out quickly, back in slowly. */
const [WIDEN, NARROW] = [0.2, 0.004];

/** For each scrolling roll's pen, the lanes that it last left room for. */
const roomFor = new WeakMap();

/** The height at which a still roll of this width shows everything at its full size. */
export function rollHeight(size, seen, view) {
  const { lanes, strips, footEms, pitched, drums } = contents(size, seen, view);
  const notes = pitched * (view.high - view.low) * SEMITONE_EMS + drums * PADS.length * PAD_EMS;
  const rest = strips.length * STRIP_EMS + FLAG_EMS + notes + footEms;
  return Math.ceil((rest + Math.min(lanes * LANE_EMS, rest)) * size.em);
}

/** Where everything goes. The notes lie between `top` and `bottom`, with the drums lowest. */
export function layOut(surface, seen, view) {
  const { pen, height, em } = surface;
  const { x, bars, lanes, strips, footEms, pitched, drums } = contents(surface, seen, view);
  const scrolls = view.now !== undefined;
  const room = scrolls ? eased(pen, Math.max(lanes, LEAST_SCROLLING_LANES)) : lanes;
  const share = scrolls ? SCROLLING_SHARE : STILL_SHARE;
  const laneHeight = Math.min(LANE_EMS * em, (share * height) / Math.max(room, lanes));
  const lanesTop = (strips.length * STRIP_EMS + 0.2) * em;
  const top = lanesTop + room * laneHeight + (FLAG_EMS - 0.2) * em;
  const bottom = height - footEms * em;
  const fullPad = (bottom - top) / PADS.length;
  const padHeight = pitched ? Math.min(PAD_EMS * em, DRUMS_SHARE * fullPad) : fullPad;
  const padsTop = bottom - drums * PADS.length * padHeight;
  const row = (padsTop - top) / (view.high - view.low);
  return {
    ...{ x, bars, pitched, drums, lanesTop, laneHeight, top, padsTop, padHeight, bottom },
    strips: strips.map((strip, index) => ({ strip, top: index * STRIP_EMS * em })),
    thickness: Math.max(0.3 * em, Math.min(row * 1.3, em * 1.1)),
    y: (pitch) => padsTop - (pitch - view.low) * row,
    padY: (pitch) => padsTop + (PADS.indexOf(padOf(pitch)) + 0.5) * padHeight,
  };
}

/** A scrolling roll keeps room for every strip, so that nothing jumps when one begins. */
function contents({ width, em }, seen, { from, to, now }) {
  const x = (t) => ((t - from) / (to - from)) * width;
  const bars = layBars(seen, { x, em, now });
  const drums = seen.notes.some((note) => note.drum);
  const hasRoom = (strip) => now !== undefined || seen[strip].length > 0;
  return {
    x,
    bars,
    lanes: bars.reduce((most, bar) => Math.max(most, bar.lane + 1), 0),
    strips: ["sections", "keys"].filter(hasRoom),
    footEms: hasRoom("chords") * CHORDS_EMS + AXIS_EMS,
    pitched: !drums || seen.notes.some((note) => !note.drum),
    drums,
  };
}

function eased(pen, lanes) {
  const before = roomFor.get(pen) ?? lanes;
  roomFor.set(pen, before + (lanes - before) * (lanes > before ? WIDEN : NARROW));
  return roomFor.get(pen);
}
