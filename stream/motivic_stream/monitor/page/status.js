// The words around the roll: sources, health, levels and the notice.

import { byId, element } from "./dom.js";

const LEVELS = ["familiarity", "surprise", "progress", "loudness"];
/** Cut in any performance, by design: no sign of trouble. */
const ROUTINE = ["construct_over_budget", "cue_over_rate", "other_channel"];
const shown = new Map();

/** Rebuilds an element only when what it shows has changed. */
function show(id, items, build) {
  const text = JSON.stringify(items);
  if (shown.get(id) !== text) byId(id).replaceChildren(...items.map(build));
  shown.set(id, text);
}

export function showSources({ source, sources }) {
  const rows = Object.keys(sources)
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .map((name) => [name, sources[name] === "online", name === source]);
  show("sources", rows, ([name, online, current]) => {
    const link = element("a", online ? "good" : "bad", name);
    link.href = `#${new URLSearchParams({ source: name })}`;
    if (current) link.ariaCurrent = "true";
    return link;
  });
}

/** `frame` is null while the monitor is out of reach. */
export function showHealth(frame, { input, health }, last) {
  const rows = last?.type === "summary" ? [["", "finished"]] : [];
  const online = frame?.sources[frame.source] === "online";
  const broker = frame?.broker_connected ?? health?.broker_connected;
  if (!frame && !rows.length) rows.push(["bad", "monitor lost"]);
  if (frame?.source && !online) rows.push(["bad", "source offline"]);
  if (online && input) {
    const about = `${input.name} ${input.detail}`;
    rows.push(input.connected ? ["good", "input", about] : ["bad", "input lost", about]);
  }
  if (frame && broker !== undefined) rows.push(broker ? ["good", "broker"] : ["bad", "broker lost"]);
  if (online && health) {
    const dropped = Object.entries(health.dropped).filter(([cause]) => !ROUTINE.includes(cause));
    const total = dropped.reduce((sum, [, count]) => sum + count, 0);
    rows.push(["", `${Math.round(health.notes_per_second)} notes/s`]);
    rows.push(["", `${health.delay_ms.toFixed(1)} ms`, "From a note to its events"]);
    rows.push(["", `${Math.round(health.memory_mb)} MB`]);
    if (total) rows.push(["", `${total} dropped`, dropped.map((x) => x.join(": ")).join("\n")]);
  }
  show("health", rows, ([kind, text, title = ""]) =>
    Object.assign(element("li", kind, text), { title }),
  );
}

/** `last` is the latest event, if there has been one. */
export function showNotice(frame, { input }, last) {
  let text = "";
  if (!frame) text = last?.type === "summary" ? "" : "Motivic is not answering. Trying again…";
  else if (frame.broker_connected === false) text = "Waiting for the broker…";
  else if (!Object.hasOwn(frame.sources, frame.source)) text = "Waiting for a source…";
  else if (input?.connected === false) text = `Waiting for ${input.name}… ${input.detail}`;
  else if (!last) text = "Waiting for the first note…";
  show("notice", text ? [text] : [], String);
}

export function showLevels(levels) {
  show("levels", LEVELS, (name) =>
    element("div", "", element("dt", "", name), element("dd", "", element("i"))),
  );
  byId("levels")
    .querySelectorAll("i")
    .forEach((bar, index) => {
      bar.style.scale = `${Math.max(0, Math.min(1, levels[LEVELS[index]] ?? 0))} 1`;
    });
}
