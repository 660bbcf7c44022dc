// Typing initials. The cabinet knows only "next letter" and "take it", so the page presses those.

import { Pace, pause, takeKeys } from "../hands.js";

const STEPS_ON = ["select", "yellow", "blue"];
const STEPS_BACK = ["red", "green"];
const ARROWS = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };
const SHOWN_WITHIN_MS = 700; // longer than the cabinet is deaf when it begins to ask
const TRIES = 3;

export function initials(cabinet) {
  const { letters, back } = cabinet.props.initials;
  const details = () => cabinet.status.details;
  const asking = () => cabinet.status?.screen === "initials" && Boolean(details().letter);
  const wired = (buttons) => buttons.find((button) => cabinet.game?.buttons.includes(button));
  const wheel = () => [...letters, ...(details().initials ? [back] : [])];
  const press = (button) => cabinet.call("control.Press", { button, seconds: 0 });
  let stops = 0;
  const typing = () => asking() && stops === Pace.stops; // a stop ends a letter that is half made

  async function shown(condition) {
    const deadline = performance.now() + SHOWN_WITHIN_MS;
    while (asking() && !condition() && performance.now() < deadline) await pause(20);
  }

  async function turnTo(letter) {
    const there = () => details().letter === letter;
    for (let tries = 0; tries < TRIES && typing() && !there(); tries++) {
      const all = wheel();
      if (!all.includes(letter)) break;
      const ahead = (all.indexOf(letter) - all.indexOf(details().letter) + all.length) % all.length;
      const backwards = ahead > all.length / 2 && wired(STEPS_BACK);
      let steps = backwards ? all.length - ahead : ahead;
      while (steps-- && typing()) await press(backwards || wired(STEPS_ON));
      await shown(there);
    }
    return typing() && there();
  }

  async function enter(letter) {
    const before = details().initials;
    const taken = () => details().initials !== before;
    for (let tries = 0; tries < TRIES && !taken() && (await turnTo(letter)); tries++) {
      await press("start");
      await shown(taken);
    }
  }

  function act(key) {
    if (!asking()) return null;
    stops = Pace.stops;
    if (key === "Enter") return enter(details().letter);
    if (!(key in ARROWS)) return enter(key === "Backspace" ? back : key.toUpperCase());
    const all = wheel();
    return turnTo(all.at((all.indexOf(details().letter) + ARROWS[key]) % all.length));
  }

  takeKeys(
    [...letters.toLowerCase(), ...Object.keys(ARROWS), "Backspace", "Enter"],
    () => asking() && wired(STEPS_ON),
    (key) => cabinet.pace.move("initials", 0, () => act(key)),
  );
}
