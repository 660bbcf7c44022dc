// The WebSocket to the panel's server. It tries again for as long as the page is open.

const RETRY_MS = 700;
const NO_PANEL = "The panel does not answer.";

export class Link {
  #socket = null;
  #waiting = new Map();
  #lastId = 0;
  #onNews;
  #onLost;

  constructor(onNews, onLost) {
    this.#onNews = onNews;
    this.#onLost = onLost;
  }

  open() {
    const socket = new WebSocket(new URL("live", location.href.replace(/^http/, "ws")));
    let trouble = NO_PANEL;
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if ("trouble" in message) trouble = message.trouble;
      else if ("id" in message) this.#settle(message.id, message);
      else this.#onNews(message);
    };
    socket.onclose = () => {
      for (const id of this.#waiting.keys()) this.#settle(id, {});
      this.#onLost(trouble);
      setTimeout(() => this.open(), RETRY_MS);
    };
    this.#socket = socket;
  }

  /** Resolves to {result, error}, or to {} if the link is down. */
  call(method, parameters) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return Promise.resolve({});
    const id = ++this.#lastId;
    this.#socket.send(JSON.stringify({ id, method, parameters }));
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  #settle(id, answer) {
    this.#waiting.get(id)?.(answer);
    this.#waiting.delete(id);
  }
}
