// The single LEDs.

import { byId, html } from "../dom.js";

export function leds(cabinet) {
  const row = byId("leds");

  cabinet.on("output:leds", (view) => {
    const names = Object.keys(view);
    const lamp = (name) => html("i", { "data-colour": name, class: view[name] ? "lit" : "" });
    row.replaceChildren(...names.map(lamp));
    row.setAttribute(
      "aria-label",
      `LEDs lit: ${names.filter((name) => view[name]).join(", ") || "none"}`,
    );
  });
}
