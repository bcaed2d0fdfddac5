// Whether what the page shows can be trusted: the sources, their health, and the notice.

import { chosenSource } from "./connection.js";
import { byId, element, setText } from "./dom.js";
import { showList } from "./lists.js";

/** Cut in any performance, by design: no sign of trouble. */
const ROUTINE = ["construct_over_budget", "cue_over_rate", "other_channel"];
/** For each way of losing the monitor itself: what its sources then are, and how it is told. */
const TROUBLE = {
  stopped: { status: "offline", label: "Motivic has stopped", notice: "Motivic has stopped." },
  closed: { status: "unknown", label: "Motivic has gone", notice: "Motivic has gone. Trying again…" },
  stalled: {
    status: "unknown",
    label: "nothing arrives",
    notice: "Nothing arrives from Motivic. It may be frozen or overloaded.",
  },
};
const NOT_ONLINE = {
  offline: "has stopped.",
  silent: "has sent nothing for a while. It may have gone.",
  unknown: "has not been heard from since the broker was lost.",
};

/** `frame` is the latest, `trouble` a key of TROUBLE or null, and `last` the latest event. */
export function showStatus(frame, trouble, state, last) {
  const status = (name) => TROUBLE[trouble]?.status ?? frame.sources[name];
  showSources(frame, status);
  const rows = trouble ? [["bad", TROUBLE[trouble].label]] : healthRows(frame, state);
  showList(byId("health"), rows, ([kind, text, title = ""]) =>
    Object.assign(element("li", kind, text), { title }),
  );
  setText(byId("notice"), TROUBLE[trouble]?.notice ?? notice(frame, state, last));
}

function showSources({ source, sources }, status) {
  const names = Object.keys(sources).sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const automatic = chosenSource() === null;
  const rows = names.map((name) => ({ name, status: status(name), current: name === source }));
  if (!automatic || names.length > 1) rows.unshift({ current: automatic });
  showList(byId("sources"), rows, ({ name, status, current }) => {
    const link = element("a", "automatic", "Follow whoever plays");
    link.href = "#";
    if (status) {
      link.href += new URLSearchParams({ source: name });
      link.className = status === "online" ? "good" : "bad";
      link.textContent = status === "online" ? name : `${name} (${status})`;
    }
    if (current) link.ariaCurrent = "true";
    return link;
  });
}

function healthRows({ source, sources, broker_connected }, { input, health }) {
  const rows = [];
  const status = Object.hasOwn(sources, source) ? sources[source] : null;
  const online = status === "online";
  const broker = broker_connected ?? (online ? health?.broker_connected : undefined);
  if (status && !online) rows.push(["bad", `source ${status}`]);
  if (online && input) {
    const about = `${input.name} ${input.detail}`;
    rows.push(input.connected ? ["good", "input", about] : ["bad", "input lost", about]);
  }
  if (broker !== undefined) rows.push(broker ? ["good", "broker"] : ["bad", "broker lost"]);
  if (online && health) {
    const dropped = Object.entries(health.dropped).filter(([cause]) => !ROUTINE.includes(cause));
    const total = dropped.reduce((sum, [, count]) => sum + count, 0);
    rows.push(["", `${Math.round(health.notes_per_second)} notes/s`]);
    rows.push(["", `${health.delay_ms.toFixed(1)} ms`, "From a note to its events"]);
    rows.push(["", `${Math.round(health.memory_mb)} MB`]);
    if (total) rows.push(["", `${total} dropped`, dropped.map((x) => x.join(": ")).join("\n")]);
  }
  return rows;
}

function notice({ source, sources, broker_connected }, { input }, last) {
  if (broker_connected === false) return "Waiting for the broker…";
  if (source === null) return "Waiting for a source…";
  if (!Object.hasOwn(sources, source)) return `There is no source called “${source}”.`;
  if (sources[source] !== "online") return `“${source}” ${NOT_ONLINE[sources[source]]}`;
  if (input?.connected === false) return `Waiting for ${input.name}… ${input.detail}`;
  return last ? "" : "Waiting for the first note…";
}
