// The controls of a whole source, and the line that says how the last request went.

import { request } from "./connection.js";
import { byId, setText } from "./dom.js";

const NEWS_MS = 8000;
const SETTLING_MS = 500;
let known, fading;
/** Requests from the slider that are unanswered. The state lags it until then. */
let sliding = 0;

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
  if (!sliding) byId("sensitivity").value = sensitivity;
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
  const loss = known.frozen ? "" : ", and forget all that is not named or muted";
  if (confirm(`Start afresh${loss}?`)) ask("reset", {}, "Started afresh.");
};
byId("frozen").onchange = ({ target: { checked } }) =>
  ask("freeze", { frozen: checked }, checked ? "The catalog is frozen." : "The catalog can change.");
byId("sensitivity").onchange = async ({ target: { valueAsNumber } }) => {
  sliding++;
  await ask("sensitivity", { value: valueAsNumber }, `The sensitivity is ${valueAsNumber}.`);
  setTimeout(() => --sliding || showControls(known), SETTLING_MS);
};
