// Sets the scene for the chosen game.

import { byId, show, write } from "../dom.js";
import { say } from "../words.js";

export function scenery(cabinet) {
  let scene = "";
  history.scrollRestoration = "manual"; // the browser would undo the scrolling below

  cabinet.on("game", (game) => {
    const { phase, screen, devices } = cabinet.status;
    const name = cabinet.props.name || cabinet.status.name;
    document.title = [game.title, name, "Funfair"].filter(Boolean).join(" · ");
    const begun = ["playing", "paused"].includes(phase) && scene !== `${game.name} ${phase}`;
    scene = `${game.name} ${phase}`;
    Object.assign(document.body.dataset, { phase, screen });
    write(byId("name"), name);
    write(byId("title"), cabinet.onShow.title);
    write(byId("how-to-play"), cabinet.onShow.how_to_play || say("Press start, and find out."));
    // Whatever the game uses, the cabinet draws attract mode and initials on its matrix.
    const hasMatrix = devices.some((device) => device.name === "matrix");
    show(byId("screen"), hasMatrix);
    for (const part of document.querySelectorAll("[data-shows]")) {
      show(part, cabinet.uses(part.dataset.shows));
    }
    for (const part of document.querySelectorAll("[data-works]")) {
      show(part, cabinet.works(part.dataset.works));
    }
    // On a small screen the stage fills the window. On a large one it has no box, and stays put.
    if (begun) requestAnimationFrame(() => byId("stage").scrollIntoView());
  });
}
