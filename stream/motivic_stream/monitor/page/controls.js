// The controls of a whole source, and the line that says how the last request went.

import { request } from "./connection.js";
import { byId, setText } from "./dom.js";

const NEWS_MS = 8000;
let known, fading;

export function tell(text, failed = false) {
  clearTimeout(fading);
  setText(byId("answer"), text);
  byId("answer").classList.toggle("failure", failed);
  if (!failed) fading = setTimeout(() => setText(byId("answer"), ""), NEWS_MS);
}

export async function ask(action, payload, news) {
  const failure = await request(action, payload);
  tell(failure ?? news, failure !== null);
  if (failure) showControls(known);
}

/** Takes the source's `controls` state. */
export function showControls(controls = {}) {
  known = controls;
  const { sensitivity = 0.5, frozen = false } = controls;
  byId("frozen").checked = frozen;
  byId("sensitivity").value = sensitivity;
  setText(byId("sensitivity-value"), sensitivity.toFixed(2));
  byId("undo").ariaDisabled = String(!undoable());
  byId("undo").title = undoable() && `Bring back ${undoable()}`;
}

function undoable() {
  const counts = { motive: known.undo_motives?.length, section: known.undo_sections?.length };
  return Object.entries(counts)
    .filter(([, count]) => count)
    .map(([noun, count]) => `${count} ${noun}${count === 1 ? "" : "s"}`)
    .join(" and ");
}

byId("undo").onclick = () => ask("undo", {}, `Brought back ${undoable()}.`);
byId("reset").onclick = () => {
  const sure = confirm("Start afresh, and forget all that is not named or muted?");
  if (sure) ask("reset", {}, "Started afresh. Undo brings back what was forgotten.");
};
byId("frozen").onchange = ({ target: { checked } }) =>
  ask("freeze", { frozen: checked }, checked ? "The catalog is frozen." : "The catalog can change.");
byId("sensitivity").onchange = ({ target: { valueAsNumber } }) =>
  ask("sensitivity", { value: valueAsNumber }, `The sensitivity is ${valueAsNumber}.`);
