// The simulated boats on their pond, seen from above.

import { byId, svg, write } from "../dom.js";
import { phrase, say } from "../words.js";

const SIDE = 300; // of the water, in the picture's units
const WAKE_MS = 90;
const STATES = {
  available: phrase("Boat {number} is free."),
  paired: phrase("Boat {number} is under command."),
  mutiny: phrase("Boat {number} is in mutiny."),
};

export function pond(cabinet) {
  const [picture, wakes, fleet] = [byId("pond"), byId("wakes"), byId("fleet")];
  const afloat = new Map();

  function launch({ number, heading_degrees, horn_blasts }) {
    const hull = svg("use", { href: "#hull", class: "hull" });
    const flag = svg("text", { class: "flag", y: -24 });
    const mark = svg("g", { class: "boat" }, hull, svg("text", { y: 4 }, String(number)), flag);
    fleet.prepend(mark);
    return { mark, hull, flag, turned: heading_degrees, toots: horn_blasts, wakeAt: 0 };
  }

  function ripple(kind, x, y, ms, grownTo) {
    const ring = svg("circle", { class: kind, cx: x, cy: y, r: 5 });
    wakes.append(ring);
    ring.animate({ opacity: [0.7, 0], r: ["4px", `${grownTo}px`] }, ms).onfinish = () =>
      ring.remove();
  }

  function sail(boat) {
    if (!afloat.has(boat.number)) afloat.set(boat.number, launch(boat));
    const drawn = afloat.get(boat.number);
    const [x, y] = [boat.x * SIDE, boat.y * SIDE];
    drawn.turned += shortestTurn(boat.heading_degrees - drawn.turned);
    drawn.mark.style.translate = `${x}px ${y}px`;
    const taken = drawn.mark.dataset.state === "available" && boat.state === "paired";
    if (taken) fleet.append(drawn.mark); // so that it passes over the moored ones
    drawn.mark.dataset.state = boat.state;
    drawn.mark.dataset.colour = boat.team_colour ?? "";
    drawn.hull.style.rotate = `${-drawn.turned}deg`;
    write(drawn.flag, { available: say("free"), mutiny: say("MUTINY!") }[boat.state] ?? "");
    if (document.hidden) return; // its ripples would pile up unseen
    if (boat.horn_blasts !== drawn.toots) ripple("toot", x, y, 700, 60);
    drawn.toots = boat.horn_blasts;
    if (Math.abs(boat.speed) > 0.1 && performance.now() > drawn.wakeAt) {
      drawn.wakeAt = performance.now() + WAKE_MS;
      ripple("wake", x, y, 1400, 8 + 12 * Math.abs(boat.speed));
    }
  }

  cabinet.on("output:radio", ({ boats = [] }) => {
    for (const [number, { mark }] of afloat) {
      if (boats.some((boat) => boat.number === number)) continue;
      mark.remove();
      afloat.delete(number);
    }
    boats.forEach(sail);
    const said = boats.map(({ number, state }) => say(STATES[state], { number }));
    picture.setAttribute("aria-label", [say("The pond."), ...said].join(" "));
  });
}

const shortestTurn = (degrees) => ((((degrees + 180) % 360) + 360) % 360) - 180;
