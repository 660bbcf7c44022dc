// A ticket for each game that is on offer.

import { ask } from "../ask.js";
import { byId, html, icon } from "../dom.js";
import { say } from "../words.js";

// A game's picture is that of the first of these devices that it uses.
const PICTURES = {
  pump: "balloon",
  radio: "boat",
  accelerometer: "marble",
  touch: "pegs",
  leds: "wheel",
};

export function tickets(cabinet) {
  const rack = byId("tickets");
  let racked = "";

  /** Resolves to whether the cabinet may be taken from whoever is at it. */
  async function makeRoom(game) {
    const { phase, screen, details, devices } = cabinet.status;
    const inPlay = ["playing", "paused"].includes(phase);
    const next = cabinet.titleOf(game);
    if (screen === "initials" && details.letter) {
      const question = say("Somebody is signing the board. Go on to {next}?", { next });
      return ask(question, say("Go on"), say("Let them sign"));
    }
    if (inPlay && game === cabinet.status.game) return false;
    // Somebody may be standing at a real cabinet, so there the daemon's refusal stands.
    if (!inPlay || !devices.every(({ simulated }) => simulated)) return true;
    const question = say("End this game of {game}, unscored, and go on to {next}?", {
      game: cabinet.game.title,
      next,
    });
    return (await ask(question, say("End it"), say("Play on"))) && cabinet.stop();
  }

  async function choose(game) {
    if (await makeRoom(game)) cabinet.call("control.Select", { game });
    byId("cabinet").focus({ preventScroll: true }); // so that Enter is start again
    byId("stage").scrollIntoView();
  }

  function ticket([name, title, picture]) {
    const button = html("button", { class: "ticket", value: name }, icon(`game-${picture}`), title);
    button.onclick = () => choose(name);
    return button;
  }

  cabinet.on("game", (chosen) => {
    const wanted = cabinet.games
      .filter((game) => game.offered || game === chosen)
      .map((game) => [game.name, game.title, pictureOf(game)]);
    if (JSON.stringify(wanted) !== racked) rack.replaceChildren(...wanted.map(ticket));
    racked = JSON.stringify(wanted);
    for (const button of rack.children)
      button.setAttribute("aria-current", button.value === chosen.name);
  });
}

function pictureOf({ devices, directions }) {
  const device = Object.keys(PICTURES).find((each) => devices.includes(each));
  return device && !directions ? PICTURES[device] : "other";
}
