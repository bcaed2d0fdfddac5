// The picture of a whole piece: what is picked, where the cursor is, and what plays.

import { byId, element, setText } from "./dom.js";
import { Form } from "./form.js";
import { unpack } from "./piece.js";
import { Sound } from "./sound.js";
import { Subjects } from "./subjects.js";
import { Systems } from "./systems.js";
import { clockTime, tint } from "./theme.js";

const piece = unpack(JSON.parse(byId("piece").textContent));
const sound = new Sound();
const reveal = () => systems.reveal();
const actions = { pick, pickSpan, goToEntry, seek, reveal };
const subjects = new Subjects(piece, actions);
const form = new Form(byId("form"), piece, actions);
const boxes = new Map(piece.instruments.map((each) => [each.channel, instrumentBox(each)]));
const systems = new Systems(byId("systems"), byId("sheet"), piece, actions);

/** The subject that is picked, the index of the entry that was gone to, and the cursor's time. */
let [picked, entry, time] = [null, null, 0];
let frame;

function instrumentBox({ channel, name }) {
  const box = Object.assign(element("input"), { type: "checkbox", checked: true });
  const label = tint(element("label", "", box, ` ${name}`), "instrument", channel);
  byId("instruments").append(element("li", "", label));
  return box;
}

const hiddenChannels = () => new Set(boxes.keys().filter((each) => !boxes.get(each).checked));

/** Picking the same again lets it go. */
function pick(subject) {
  [picked, entry] = [subject === picked ? null : subject, null];
  update();
}

function pickSpan(span) {
  picked = subjects.find(({ kind, id }) => kind === "motive" && id === span.id);
  goToEntry(picked.entries.findIndex((each) => each.span === span));
}

function goToEntry(index) {
  const { start, channel } = picked.entries[index];
  if (boxes.get(channel)?.checked === false) boxes.get(channel).click();
  seek(start, index);
  reveal();
}

/** The index of the entry before (-1) or after (1) the present one or the cursor; else -1. */
function neighbour(step) {
  const entries = picked?.entries ?? [];
  if (entry !== null) return entry + step < entries.length ? entry + step : -1;
  if (step > 0) return entries.findIndex(({ start }) => start >= time);
  return entries.findLastIndex(({ start }) => start < time);
}

function seek(to, index = null) {
  [time, entry] = [Math.max(0, Math.min(to, piece.duration)), index];
  if (sound.playing) play();
  update();
}

function play() {
  const hidden = hiddenChannels();
  const heard = piece.notes.filter((note) => !hidden.has(note.channel));
  // A silent last note keeps it going to the end, whoever is hidden.
  heard.push({ start: piece.duration, end: piece.duration, pitch: 0, velocity: 0 });
  sound.play(heard, time, () => seek(0));
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(follow);
}

function follow() {
  if (!sound.playing) return;
  time = Math.min(sound.time, piece.duration);
  showTime(true);
  frame = requestAnimationFrame(follow);
}

function playOrPause() {
  if (sound.playing) {
    time = Math.min(sound.time, piece.duration);
    sound.stop();
  } else {
    if (time >= piece.duration) time = 0;
    play();
  }
  update();
  if (sound.playing) reveal();
}

function showTime(turnPages = false) {
  setText(byId("time"), `${clockTime(time)} / ${clockTime(piece.duration)}`);
  form.moveCursor(time);
  systems.moveCursor(time, turnPages);
  subjects.light(sound.playing ? time : null);
  byId("previous").ariaDisabled = neighbour(-1) < 0;
  byId("next").ariaDisabled = neighbour(1) < 0;
}

function showChoices() {
  const [ostinatos, curves] = [byId("ostinatos").checked, byId("curves").checked];
  systems.show({ hidden: hiddenChannels(), ostinatos, curves });
  if (sound.playing) play();
  update();
}

function update() {
  const marked = picked?.entries[entry];
  systems.restyle({
    focus: picked?.kind === "motive" ? picked.id : null,
    selection: marked && { from: marked.start, to: marked.end },
    byInstrument: byId("by-instrument").checked,
  });
  subjects.show(picked, entry);
  form.pickOut(picked);
  setText(byId("play"), sound.playing ? "Pause" : "Play");
  showTime();
  writeAddress();
}

/** Such as #motive=3&entry=2, #section=5, or #t=61.5&hide=4+10. */
function writeAddress() {
  const address = new URLSearchParams();
  if (picked) address.set(picked.kind, picked.id);
  if (entry !== null) address.set("entry", entry + 1);
  else if (time) address.set("t", time.toFixed(1));
  if (hiddenChannels().size) address.set("hide", [...hiddenChannels()].join(" "));
  const url = Object.assign(new URL(location), { hash: address });
  if (url.href !== location.href) history.replaceState(null, "", url);
}

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const hidden = address.get("hide")?.split(" ").map(Number) ?? [];
  for (const [channel, box] of boxes) box.checked = boxes.size < 2 || !hidden.includes(channel);
  picked = subjects.find(({ kind, id }) => address.get(kind) === String(id)) ?? null;
  const index = Number(address.get("entry")) - 1;
  entry = picked?.entries[index] ? index : null;
  showChoices();
  seek(picked?.entries[index]?.start ?? (Number(address.get("t")) || 0), entry);
  if (time || entry !== null) reveal();
}

const isBand = boxes.size > 1;
byId("instruments").hidden = byId("by-instrument").closest("li").hidden = !isBand;
byId("by-instrument").checked = isBand;
// A band's ostinatos would take more room than its motives.
byId("ostinatos").checked = !isBand;
byId("score").onchange = showChoices;
byId("play").onclick = playOrPause;
byId("top").onclick = () => scrollTo(0, 0);
byId("print").onclick = () => print();
for (const [id, step] of Object.entries({ previous: -1, next: 1 })) {
  byId(id).onclick = () => neighbour(step) >= 0 && goToEntry(neighbour(step));
}
addEventListener("keydown", (event) => {
  if (event.key === "Escape") pick(null);
  if (event.key !== " " || event.target.matches("button, input")) return;
  event.preventDefault();
  if (!event.repeat) playOrPause();
});
addEventListener("hashchange", readAddress);
readAddress();
