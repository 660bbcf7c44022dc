// Sets the scene for the chosen game, and says when something is wrong.

import { byId, show, write } from "../dom.js";

const COMPLAINT_MS = 4000;
const PHONE = "(max-width: 44rem)";

export function scenery(cabinet) {
  const { name } = cabinet.props;
  write(byId("name"), name);

  cabinet.on("game", (game) => {
    document.title = [game.title, name, "Funfair"].filter(Boolean).join(" · ");
    const begun = cabinet.status.phase === "playing" && document.body.dataset.phase !== "playing";
    document.body.dataset.game = game.name;
    document.body.dataset.phase = cabinet.status.phase;
    write(byId("title"), game.title);
    write(byId("how-to-play"), game.how_to_play || "Press start, and find out.");
    for (const part of document.querySelectorAll("[data-shows]")) {
      show(part, cabinet.uses(part.dataset.shows));
    }
    for (const part of document.querySelectorAll("[data-works]")) {
      show(part, cabinet.works(part.dataset.works));
    }
    write(byId("trouble"), "");
    byId("fair").inert = false;
    if (begun && matchMedia(PHONE).matches) byId("cabinet").scrollIntoView();
  });

  cabinet.on("lost", (trouble) => {
    write(byId("trouble"), `${trouble} Trying again…`);
    byId("fair").inert = true;
  });

  let fading;
  cabinet.on("complaint", (text) => {
    write(byId("complaint"), text);
    clearTimeout(fading);
    fading = setTimeout(() => write(byId("complaint"), ""), COMPLAINT_MS);
  });
}
