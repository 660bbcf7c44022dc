// The WebSocket to the panel's server. It tries again for as long as the page is open.

import { phrase, say } from "./words.js";

const RETRY_MS = 700;
const PATIENCE_MS = 3000;
const NO_PANEL = phrase("The panel does not answer.");
const SILENT = phrase("The cabinet does not answer, so what you see here is out of date.");

export class Link {
  #socket = null;
  #waiting = new Map();
  #overdue = new Set();
  #lastId = 0;
  #on;

  /** `on` has news(message), lost(why), and silent(why), which gets "" when answers come again. */
  constructor(on) {
    this.#on = on;
  }

  open() {
    const socket = new WebSocket(new URL("live", location.href.replace(/^http/, "ws")));
    let trouble = null;
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if ("trouble" in message) trouble = message.trouble;
      else if ("id" in message) this.#settle(message.id, message);
      else this.#on.news(message);
    };
    socket.onclose = () => {
      this.#overdue.clear();
      for (const id of this.#waiting.keys()) this.#settle(id, {});
      this.#on.lost(trouble ?? say(NO_PANEL));
      if (trouble === null) signInIfShutOut();
      setTimeout(() => this.open(), RETRY_MS);
    };
    this.#socket = socket;
  }

  /** Resolves to {result, error}, or to {} if the link is down. */
  call(method, parameters) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return Promise.resolve({});
    const id = ++this.#lastId;
    this.#socket.send(JSON.stringify({ id, method, parameters }));
    const timer = setTimeout(() => {
      this.#overdue.add(id);
      this.#on.silent(say(SILENT));
    }, PATIENCE_MS);
    return new Promise((resolve) => this.#waiting.set(id, { resolve, timer }));
  }

  /** A stop goes even with no WebSocket, which the panel refuses to one page too many. */
  async stop() {
    const answer = await this.call("control.Stop");
    if (answer.result) return answer;
    return fetch("stop", { method: "POST" })
      .then((response) => response.json())
      .catch(() => ({}));
  }

  #settle(id, answer) {
    const { resolve, timer } = this.#waiting.get(id);
    this.#waiting.delete(id);
    clearTimeout(timer);
    if (this.#overdue.delete(id) && !this.#overdue.size) this.#on.silent("");
    resolve(answer);
  }
}

/** A browser does not say why a WebSocket was refused, but it does for a plain request. */
async function signInIfShutOut() {
  const answer = await fetch("props.json", { method: "HEAD" }).catch(() => null);
  if ([401, 403].includes(answer?.status)) location.replace("./");
}
