// The line to the server. It asks for one frame at a time, and mends itself.

const RETRY_MS = 700;
const PATIENCE_MS = 4000;
const UNSEEN_FRAME_MS = 1000;

const LOST = "The server is not answering. Trying again.";
const REFUSED = "The server has a new token. Open the address that it printed.";

/** Returns a function that sends a command. */
export function connect({ onLayout, onFrame, onRefusal, onLost }) {
  let socket, patience;

  function send(command) {
    if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(command));
  }

  // A frozen server or a pulled cable closes nothing, so silence counts as a loss too.
  function expectAnswer() {
    clearTimeout(patience);
    patience = setTimeout(lose, PATIENCE_MS);
  }

  function ask(on) {
    if (on !== socket) return;
    send({ do: "next" });
    expectAnswer();
  }

  function receive({ data }) {
    const message = JSON.parse(data);
    if (message.refusal) return onRefusal(message.refusal);
    clearTimeout(patience);
    setTimeout(ask, document.hidden ? UNSEEN_FRAME_MS : 0, socket);
    if (message.layout) onLayout(message.layout);
    else onFrame(message.frame, message.made_ms);
  }

  function open() {
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/live`);
    socket.onmessage = receive;
    socket.onclose = lose;
    expectAnswer();
  }

  function lose() {
    clearTimeout(patience);
    socket.onmessage = socket.onclose = null;
    socket.close();
    socket = null;
    onLost(LOST);
    setTimeout(knock, RETRY_MS);
  }

  // Browsers slow a WebSocket that keeps failing, and never say why it did. A request has neither fault.
  async function knock() {
    const options = { method: "HEAD", signal: AbortSignal.timeout(PATIENCE_MS) };
    const response = await fetch("/", options).catch(() => null);
    if (response?.ok) return open();
    onLost(response?.status === 401 ? REFUSED : LOST);
    setTimeout(knock, RETRY_MS);
  }

  open();
  return send;
}
