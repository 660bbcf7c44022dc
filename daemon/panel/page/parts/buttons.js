// The cabinet's buttons. Simulated ones are held down at the contact; real ones are pressed remotely.

import { byId, html, show } from "../dom.js";
import { Pace, onHold, onPointer } from "../hands.js";

const KEYS = {
  start: ["Enter", "Enter"],
  select: [" ", "Space"],
  red: ["r", "R"],
  green: ["g", "G"],
  yellow: ["y", "Y"],
  blue: ["b", "B"],
  stop: ["Escape", "Esc"],
};
const ON_THE_WHEEL = ["red", "green", "yellow", "blue"];
const SETTLE_MS = 45; // twice what the debouncer ignores

export function buttons(cabinet) {
  const pace = new Pace();

  function move(name, held) {
    if (name === "stop") {
      if (held) cabinet.call("control.Stop"); // it waits for nothing, and works with no wire
    } else if (cabinet.simulates("buttons")) {
      pace.move(name, SETTLE_MS, () => cabinet.set("buttons", { [name]: held }));
    } else if (held) {
      cabinet.call("control.Press", { button: name });
    }
  }

  for (const [name, [key, keyName]] of Object.entries(KEYS)) {
    const shortcut = key === " " ? "Space" : key;
    const button = html(
      "button",
      { class: "arcade", "data-colour": name, "aria-keyshortcuts": shortcut, hidden: "" },
      name,
      html("kbd", { class: "keys", "aria-hidden": true }, keyName),
    );
    const quarter = html("i", { "data-colour": name });
    const mark = (kind, on) => [button, quarter].forEach((face) => face.classList.toggle(kind, on));
    const [down, up] = [true, false].map((held) => () => {
      mark("held", held);
      move(name, held);
    });
    onHold(button, key, down, up);
    onPointer(quarter, { down, up });
    cabinet.on("game", (game) => show(button, name === "stop" || game.buttons.includes(name)));
    cabinet.on("output:buttons", (view) => mark("closed", view[name] === true));
    cabinet.on("output:leds", (view) => mark("lit", view[name] === true));
    byId("buttons").append(button);
    if (ON_THE_WHEEL.includes(name)) byId("wheel").append(quarter);
  }

  cabinet.on("game", ({ name }) => show(byId("wheel"), name === "simon"));
}
