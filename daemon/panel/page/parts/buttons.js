// The cabinet's buttons. Simulated ones are held down at the contact; real ones, by the daemon.

import { byId, html, show } from "../dom.js";
import { onEscape, onHold, onPointer } from "../hands.js";
import { inEachLanguage, phrase, say } from "../words.js";
import { extraButtons } from "./extra_buttons.js";

const KEYS = {
  start: ["Enter", phrase("Enter")],
  select: [" ", phrase("Space")],
  red: ["r", "R"],
  green: ["g", "G"],
  yellow: ["y", "Y"],
  blue: ["b", "B"],
  stop: ["Escape", "Esc"],
};
const ON_THE_WHEEL = ["red", "green", "yellow", "blue"];
// With capitals, since "down" is already the catalogue's word for a device that has failed.
const WAYS = {
  up: phrase("Up"),
  down: phrase("Down"),
  left: phrase("Left"),
  right: phrase("Right"),
};
const SETTLE_MS = 45; // twice what the debouncer ignores
const KEEP_MS = 400; // the daemon lets go of a button that it has not heard of for 2 s

export function buttons(cabinet) {
  const { steering } = cabinet.props;
  const keeping = new Map();

  function hold(button, action) {
    const send = () => cabinet.call("control.Hold", { button, action });
    cabinet.pace.move(button, 0, send, action !== "press");
  }

  function move(name, held) {
    if (name !== "stop" && cabinet.simulates("buttons")) {
      cabinet.pace.move(name, SETTLE_MS, () => cabinet.set("buttons", { [name]: held }), !held);
      return;
    }
    clearInterval(keeping.get(name));
    if (!held) return hold(name, "release");
    // Stop waits for nothing, and works with no wire. Only if it stays down is it also held.
    let isHeld = name !== "stop";
    if (isHeld) hold(name, "press");
    else cabinet.stop();
    const keep = () => {
      hold(name, isHeld ? "keep" : "press");
      isHeld = true;
    };
    keeping.set(name, setInterval(keep, KEEP_MS));
  }

  for (const [name, [key, keyName]] of Object.entries(KEYS)) {
    const shortcut = key === " " ? "Space" : key;
    const button = html(
      "button",
      { class: "arcade", "data-colour": name, "aria-keyshortcuts": shortcut, hidden: "" },
      name,
      html("kbd", { class: "keys", "aria-hidden": true }, keyName),
    );
    inEachLanguage(() => {
      button.firstChild.data = say(name);
      button.lastChild.textContent = say(keyName);
    });
    const quarter = html("i", { "data-colour": name });
    const mark = (kind, on) => [button, quarter].forEach((face) => face.classList.toggle(kind, on));
    const [down, up] = [true, false].map((held) => () => {
      mark("held", held);
      move(name, held);
    });
    onHold(button, name === "stop" ? null : key, down, up);
    if (name === "stop") keepInReach(cabinet, button, down, up);
    onPointer(quarter, { down, up });
    cabinet.on("game", (game) => show(button, name === "stop" || game.buttons.includes(name)));
    cabinet.on("output:buttons", (view) => mark("closed", view[name] === true));
    cabinet.on("output:leds", (view) => mark("lit", view[name] === true));
    byId("buttons").append(button);
    const way = Object.keys(steering).find((each) => steering[each] === name);
    if (way) byId("arrows").append(arrow(way, name, down, up));
    if (ON_THE_WHEEL.includes(name)) byId("wheel").append(quarter);
  }

  extraButtons(cabinet, KEYS, move);
  cabinet.on("game", () => {
    show(byId("wheel"), cabinet.asksFor("wheel"));
    show(byId("arrows-stall"), cabinet.steersByButtons);
  });
}

/** Esc is always stop, and a second button appears whenever the first may be out of reach. */
function keepInReach(cabinet, button, down, up) {
  const spare = byId("last-stop");
  let inView = true;
  const update = () => {
    const isCovered = byId("ask").open || byId("trouble").textContent;
    const inPlay = ["playing", "paused"].includes(cabinet.status?.phase);
    show(spare, isCovered || (inPlay && !inView));
  };
  const seen = (changes) => {
    inView = changes.at(-1).intersectionRatio >= 0.5;
    update();
  };
  new IntersectionObserver(seen, { threshold: 0.5 }).observe(button);
  new MutationObserver(update).observe(byId("ask"), { attributeFilter: ["open"] });
  cabinet.on("status trouble", update);
  spare.onclick = () => cabinet.stop();
  onEscape(down, up);
}

/** A colour button once more, as the direction that it stands for. */
function arrow(way, colour, down, up) {
  const button = html("button", { "data-way": way, "data-colour": colour });
  inEachLanguage(() => button.setAttribute("aria-label", say(WAYS[way]).toLowerCase()));
  onHold(button, `Arrow${way[0].toUpperCase()}${way.slice(1)}`, down, up);
  return button;
}
