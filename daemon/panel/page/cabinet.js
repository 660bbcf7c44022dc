// What the page knows of the cabinet. Each part of the page listens here, and calls through here.
//
// Topics: "status"; "game" (the game, its phase or a device's health changed); "output:DEVICE";
// "faults"; "events"; "complaint" (a call was refused); "lost" (the link is down).

import { Link } from "./link.js";

export class Cabinet {
  status = null;
  games = [];
  outputs = {};
  faults = {};
  #listeners = new Map();
  #link = new Link(
    (news) => this.#hear(news),
    (trouble) => this.#lose(trouble),
  );
  #outline = "";
  #unsent = new Map();

  /** `props` is what the server's props.py gives. */
  constructor(props) {
    this.props = props;
  }

  connect() {
    this.#link.open();
  }

  on(topics, listener) {
    for (const topic of topics.split(" ")) {
      this.#listeners.set(topic, [...(this.#listeners.get(topic) ?? []), listener]);
    }
  }

  get game() {
    return this.games.find(({ name }) => name === this.status?.game);
  }

  uses(device) {
    return this.game?.devices.includes(device) ?? false;
  }

  simulates(device) {
    return (
      this.status?.devices.some(({ name, simulated }) => name === device && simulated) ?? false
    );
  }

  /** Whether the page stands in for a device of the chosen game. */
  works(device) {
    return this.uses(device) && this.simulates(device);
  }

  /** Resolves to the result, or to undefined if the call failed. */
  async call(method, parameters = {}) {
    const { result, error } = await this.#link.call(method, parameters);
    if (!error) return result;
    this.#tell("complaint", error);
  }

  set(device, value) {
    return this.call("sim.Set", { device, value });
  }

  /** For what is dragged: while one call is on its way, only the newest of the next is kept. */
  async stream(key, send) {
    const busy = this.#unsent.has(key);
    this.#unsent.set(key, send);
    if (busy) return;
    for (let next = send; next; next = this.#unsent.get(key)) {
      this.#unsent.set(key, null);
      await next();
    }
    this.#unsent.delete(key);
  }

  #hear({ status, outputs }) {
    if (status) this.#hearStatus(status);
    if (outputs) this.#hearOutputs(outputs);
  }

  async #hearStatus(status) {
    this.status = status;
    this.#tell("status", status);
    const outline = JSON.stringify([status.game, status.phase, status.devices, status.last_result]);
    if (outline === this.#outline) return;
    this.#outline = outline;
    const listed = await this.call("control.ListGames");
    this.games = listed?.games ?? this.games;
    if (listed && this.game) this.#tell("game", this.game);
  }

  #hearOutputs({ devices, faults, events }) {
    Object.assign(this.outputs, devices);
    for (const [device, view] of Object.entries(devices)) this.#tell(`output:${device}`, view);
    if (faults) this.#tell("faults", (this.faults = faults));
    if (events.length) this.#tell("events", events);
  }

  #lose(trouble) {
    this.#outline = "";
    this.outputs = {};
    this.faults = {};
    this.#tell("lost", trouble);
  }

  #tell(topic, news) {
    for (const listener of this.#listeners.get(topic) ?? []) listener(news);
  }
}
