// The WebSocket to the monitor, for the source named after # in the address. It reconnects.

const RETRY_MS = 1000;

export function connect(onFrame, onLost) {
  let socket, retry;
  const open = () => {
    clearTimeout(retry);
    if (socket) {
      socket.onmessage = socket.onclose = null;
      socket.close();
    }
    socket = new WebSocket(`ws://${location.host}/events?${location.hash.slice(1)}`);
    socket.onmessage = ({ data }) => onFrame(JSON.parse(data));
    socket.onclose = () => {
      retry = setTimeout(open, RETRY_MS);
      onLost();
    };
  };
  addEventListener("hashchange", open);
  open();
}
