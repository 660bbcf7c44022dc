// The four coloured LEDs. Other lamps light their buttons, or stand beside the extra ones.

import { byId, html } from "../dom.js";
import { say } from "../words.js";

export const COLOURS = ["red", "green", "yellow", "blue"];

export function leds(cabinet) {
  const row = byId("leds");

  cabinet.on("output:leds", (view) => {
    const names = Object.keys(view).filter((name) => COLOURS.includes(name));
    const lamp = (name) => html("i", { "data-colour": name, class: view[name] ? "lit" : "" });
    row.style.visibility = names.length ? "" : "hidden";
    row.replaceChildren(...names.map(lamp));
    const lit = names.filter((name) => view[name]).map((name) => say(name));
    const label = say("LEDs lit: {colours}", { colours: lit.join(", ") || say("none") });
    row.setAttribute("aria-label", label);
  });
}
