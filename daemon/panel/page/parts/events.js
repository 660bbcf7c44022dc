// The daemon's log, the newest line first.

import { byId, html } from "../dom.js";

const MOST_LINES = 50;
const CLOCK = new Intl.DateTimeFormat([], { timeStyle: "medium", hourCycle: "h23" });

export function events(cabinet) {
  const list = byId("events");
  let stale = false; // a new connection begins with the recent lines again

  cabinet.on("lost", () => (stale = true));
  cabinet.on("events", (entries) => {
    if (stale) list.replaceChildren();
    stale = false;
    for (const { time, level, text } of entries) {
      list.prepend(
        html("li", { "data-level": level }, html("time", {}, CLOCK.format(time * 1000)), text),
      );
    }
    while (list.children.length > MOST_LINES) list.lastChild.remove();
  });
}
