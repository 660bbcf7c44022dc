// What the page knows of the cabinet. Each part of the page listens here, and calls through here.
//
// Topics: "status"; "game" (the games, the phase, the screen or a device's health changed);
// "output:DEVICE"; "faults"; "events"; "complaint" (a call was refused); "lost" (the link is down);
// "trouble" (why the page is out of date, or "" when it no longer is);
// "language" (the page has changed to another, and has the name of each);
// "stop" (one was "asked", is still "unanswered", or has been "answered").

import { Pace, pause } from "./hands.js";
import { Link } from "./link.js";
import { say, speak } from "./words.js";

const PULSE_MS = 1000;
const STOP_PATIENCE_MS = 1500;

export class Cabinet {
  status = null;
  games = [];
  /** The names of its buttons, sensors and lamps. */
  wiring = {};
  outputs = {};
  faults = {};
  /** Buttons and touches share it, so that they arrive in the order in which they were made. */
  pace = new Pace();
  #listeners = new Map();
  #link = new Link({
    news: (news) => this.#hear(news),
    lost: (why) => this.#lose(why),
    silent: (why) => this.#tell("trouble", why),
  });
  #outline = "";
  #listing = "";
  #spoken = "";
  #controls = new Map();
  #gameProps = { list: "", games: {} };
  #unsent = new Map();

  /** `props` is what the server's props.py gives. */
  constructor(props) {
    this.props = props;
  }

  /** A cabinet at rest sends nothing, and nor does a frozen one, so the page keeps asking. */
  async connect() {
    this.#link.open();
    for (;;) {
      await pause(PULSE_MS);
      await this.#listGames();
    }
  }

  on(topics, listener) {
    for (const topic of topics.split(" ")) {
      this.#listeners.set(topic, [...(this.#listeners.get(topic) ?? []), listener]);
    }
  }

  get game() {
    return this.games.find(({ name }) => name === this.status?.game);
  }

  /** The game that the screens show. In attract mode that need not be the chosen one. */
  get onShow() {
    const showing = this.status?.screen === "attract" && this.status.details.showing;
    return this.games.find(({ name }) => name === showing) ?? this.game;
  }

  /** One of the chosen game's `panel_props`. A game that lacks it borrows another's. */
  prop(name) {
    const { games } = this.#gameProps;
    const owners = [games[this.status?.game], ...Object.values(games)];
    return owners.find((props) => props?.[name] !== undefined)?.[name];
  }

  /** Whether the chosen game has asked for this control in its details. */
  asksFor(control) {
    return this.#controls.get(this.status?.game)?.includes(control) ?? false;
  }

  /** For a game of directions, buttons beat a tilt: each press is one step, on a real cabinet too. */
  get steersByButtons() {
    const { directions, buttons } = this.game ?? {};
    const steering = Object.values(this.props.steering);
    return Boolean(directions) && steering.every((button) => buttons.includes(button));
  }

  titleOf(game) {
    return this.games.find(({ name }) => name === game)?.title ?? game;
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
    const replaced = this.steersByButtons && ["accelerometer", "sticks"].includes(device);
    return this.uses(device) && this.simulates(device) && !replaced;
  }

  /** Resolves to the result, or to undefined if the call failed. */
  async call(method, parameters = {}) {
    const { result, error } = await this.#link.call(method, parameters);
    if (!error) return result;
    this.#tell("complaint", error);
  }

  /** It cancels what was asked before it, and is sent until it is answered. True if in time. */
  async stop() {
    const number = ++Pace.stops;
    const isLatest = () => number === Pace.stops;
    let inTime = true;
    const warn = () => {
      inTime = false;
      if (isLatest()) this.#tell("stop", "unanswered");
    };
    const patience = setTimeout(warn, STOP_PATIENCE_MS);
    this.#tell("stop", "asked");
    while (isLatest()) {
      const { result, error } = await this.#link.stop();
      if (result && !error) break;
      warn();
      await pause(PULSE_MS);
    }
    clearTimeout(patience);
    if (isLatest()) this.#tell("stop", "answered");
    return isLatest() && inTime;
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

  #hearStatus(status) {
    const { game, phase, screen, devices, last_result, details } = status;
    this.status = status;
    // A dark screen or the staff menu has none of the game's details, and should move nothing.
    if (["title", "game"].includes(screen) || details.controls) {
      this.#controls.set(game, Array.isArray(details.controls) ? details.controls : []);
    }
    this.#tell("status", status);
    const controls = this.#controls.get(game);
    const showing = screen === "attract" && details.showing;
    const seen = [game, phase, screen, devices, last_result, controls, showing, status.language];
    const outline = JSON.stringify(seen);
    if (outline === this.#outline) return;
    this.#outline = outline;
    this.#listGames();
  }

  async #listGames() {
    const { language } = this.status ?? {};
    await this.#followLanguage();
    const listed = await this.call("control.ListGames", { language });
    if (language !== this.status?.language) return;
    const list = JSON.stringify(listed) + this.#spoken;
    if (listed && list !== this.#gameProps.list) {
      const props = await this.call("control.PanelProps", { language });
      this.#gameProps = { list, games: props?.games ?? {} };
    }
    if (!listed || !this.#outline) return;
    ({ games: this.games, ...this.wiring } = listed);
    const listing = this.#outline + list;
    if (listing === this.#listing || !this.game) return;
    const wasLost = !this.#listing;
    this.#listing = listing;
    this.#tell("game", this.game);
    if (wasLost) this.#tell("trouble", "");
  }

  /** Each part then writes its words again, as it does when it has news. */
  async #followLanguage() {
    const { language, languages } = this.status ?? {};
    const wanted = `${language} ${languages}`;
    if (!this.#outline || wanted === this.#spoken) return;
    const names = await speak(language);
    if (!names) return;
    this.#spoken = wanted;
    this.#tell("language", names);
    this.#hearOutputs({ devices: this.outputs, events: [] });
  }

  #hearOutputs({ devices, faults, events }) {
    Object.assign(this.outputs, devices);
    for (const [device, view] of Object.entries(devices)) this.#tell(`output:${device}`, view);
    if (faults) this.#tell("faults", (this.faults = faults));
    if (events.length) this.#tell("events", events);
  }

  #lose(why) {
    this.#outline = this.#listing = this.#gameProps.list = this.#spoken = "";
    this.outputs = {};
    this.faults = {};
    this.#tell("lost");
    this.#tell("trouble", `${why} ${say("Trying again…")}`);
  }

  #tell(topic, news) {
    for (const listener of this.#listeners.get(topic) ?? []) listener(news);
  }
}
