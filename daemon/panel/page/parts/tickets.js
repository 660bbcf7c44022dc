// A ticket for each game that is on offer.

import { byId, html, icon } from "../dom.js";

const WITH_ICONS = ["maze", "balloon", "mastermind", "simon", "coach"];

export function tickets(cabinet) {
  const rack = byId("tickets");
  let racked = "";

  async function choose(game) {
    const inPlay = ["playing", "paused"].includes(cabinet.status.phase);
    if (inPlay && game === cabinet.status.game) return;
    // Somebody may be standing at a real cabinet, so there the daemon's refusal stands.
    if (inPlay && cabinet.status.devices.every(({ simulated }) => simulated)) {
      await cabinet.call("control.Stop");
    }
    await cabinet.call("control.Select", { game });
  }

  function ticket({ name, title }) {
    const picture = icon(`game-${WITH_ICONS.includes(name) ? name : "other"}`);
    const button = html("button", { class: "ticket", value: name }, picture, title);
    button.onclick = () => choose(name);
    return button;
  }

  cabinet.on("game", (chosen) => {
    const games = cabinet.games.filter((game) => game.offered || game === chosen);
    const names = games.map(({ name }) => name).join();
    if (names !== racked) rack.replaceChildren(...games.map(ticket));
    racked = names;
    for (const button of rack.children)
      button.setAttribute("aria-current", button.value === chosen.name);
  });
}
