// The WebSocket to the monitor, for the source named after # in the address, and requests to it.

const RETRY_MS = 1000;
/** The monitor sends a frame each second, however little happens. */
const STALL_MS = 3500;
const ANSWER_MS = 15000;

let source;

/** The source that the address names; null if the page follows whichever is playing. */
export const chosenSource = () => new URLSearchParams(location.hash.slice(1)).get("source");

/** `onTrouble` gets "closed" or "stalled". It reconnects by itself. */
export function connect(onFrame, isBusy, onTrouble) {
  let socket, timer;
  const after = (milliseconds, act) => {
    clearTimeout(timer);
    timer = setTimeout(act, milliseconds);
  };
  const watch = () => after(STALL_MS, () => onTrouble("stalled"));
  const open = () => {
    if (socket) {
      socket.onmessage = socket.onclose = null;
      socket.close();
    }
    const query = new URLSearchParams(location.hash.slice(1));
    socket = new WebSocket(`ws://${location.host}/events?${query}`);
    socket.onmessage = ({ data }) => {
      const frame = JSON.parse(data);
      watch();
      // An operator who is at work on one source is not taken to another that has begun to play.
      if (frame.source !== source && chosenSource() === null && isBusy()) {
        location.hash = new URLSearchParams({ source });
      }
      if (frame.source !== (chosenSource() ?? frame.source)) return;
      source = frame.source;
      onFrame(frame);
    };
    socket.onclose = () => {
      after(RETRY_MS, open);
      onTrouble("closed");
    };
    watch();
  };
  addEventListener("hashchange", open);
  open();
}

/** Has the source on show carry out a command. Resolves to null, or to why it was not done. */
export async function request(action, payload = {}) {
  try {
    const response = await fetch(`request/${action}?${new URLSearchParams({ source })}`, {
      method: "POST",
      body: JSON.stringify(payload),
      signal: AbortSignal.timeout(ANSWER_MS),
    });
    const { ok, error } = await response.json();
    return ok ? null : `${error[0].toUpperCase()}${error.slice(1)}.`;
  } catch {
    return "Motivic did not answer.";
  }
}
