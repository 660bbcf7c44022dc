// What is wrong: the cabinet's problems, a call that it refused, or a link that has failed.

import { byId, html, write } from "../dom.js";
import { phrase, say } from "../words.js";

const FADE_MS = 7000;
const NOT_STOPPED = phrase(
  "Stop has had no answer. If the pump is running, switch off its 12 V supply.",
);
const STOPPED = phrase("The cabinet has now stopped.");

export function notices(cabinet) {
  stopNews(cabinet);

  // Presses that piled up meanwhile would all be made when the cabinet came back.
  cabinet.on("trouble", (why) => {
    write(byId("trouble"), why);
    byId("fair").inert = byId("tickets").inert = Boolean(why);
    if (why) byId("ask").close();
  });

  let fading;
  cabinet.on("complaint", (text) => {
    write(byId("complaint"), text);
    clearTimeout(fading);
    fading = setTimeout(() => write(byId("complaint"), ""), FADE_MS);
  });

  // Those that stand are left alone, so that they can be selected, and are read out only once.
  cabinet.on("status", ({ problems, phase }) => {
    const list = byId("problems");
    const fresh = new Set(problems);
    for (const item of [...list.children]) if (!fresh.delete(item.textContent)) item.remove();
    list.append(...[...fresh].map((text) => html("li", {}, text)));
    // A play is not scrolled away from under its player's fingers.
    if (fresh.size && phase !== "playing") list.scrollIntoView({ block: "nearest" });
  });
}

/** The warning stands until a stop is answered. Its all-clear is never shown during a play. */
function stopNews(cabinet) {
  let warned = false;
  let clearUntil = 0;

  function update() {
    const inPlay = ["playing", "paused"].includes(cabinet.status?.phase);
    const isClear = performance.now() < clearUntil && !inPlay;
    write(byId("stop-news"), say(warned ? NOT_STOPPED : isClear ? STOPPED : ""));
  }

  cabinet.on("stop", (news) => {
    if (news === "asked") return byId("ask").close();
    clearUntil = warned && news === "answered" ? performance.now() + FADE_MS : 0;
    warned = news === "unanswered";
    update();
    setTimeout(update, FADE_MS + 1);
  });
  cabinet.on("lost", () => (clearUntil = 0));
  cabinet.on("status lost", update);
}
