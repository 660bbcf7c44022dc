// Each device's health, a plug to pull for the simulated ones, and the cabinet's volume.

import { byId, html, show, write } from "../dom.js";
import { phrase, say, sayName } from "../words.js";

const FAULTS = { absent: phrase("unplugged"), hang: phrase("hung"), noise: phrase("noisy") };
const STATES = { starting: phrase("starting"), ok: phrase("ok"), down: phrase("down") };

export function devices(cabinet) {
  const list = byId("devices");
  const volume = byId("volume");
  let rows = new Map(); // kept from one update to the next, and with them the keyboard's focus

  function row(name) {
    const [title, state, plug, cause] = [html("b"), html("small"), html("button"), html("p")];
    const label = html("span", {}, title, state);
    const item = html("li", { "data-device": name }, label, plug, cause);
    plug.onclick = () =>
      cabinet.call("sim.Fault", { device: name, kind: cabinet.faults[name] ? "none" : "absent" });
    return { item, title, state, plug, cause };
  }

  function update({ name, state, simulated, detail }) {
    const parts = rows.get(name);
    const fault = FAULTS[cabinet.faults[name]];
    const action = fault ? say("Plug in") : say("Unplug");
    parts.item.dataset.state = state;
    parts.item.classList.toggle("used", cabinet.uses(name) || name === "buttons");
    parts.item.classList.toggle("upset", Boolean(fault));
    const kind = fault ?? (simulated ? phrase("simulated") : phrase("real"));
    write(parts.title, sayName(name));
    write(parts.state, `${say(STATES[state])}, ${say(kind)}`);
    write(parts.cause, detail ?? "");
    write(parts.plug, action);
    const label = fault ? phrase("Plug in {device}") : phrase("Unplug {device}");
    parts.plug.setAttribute("aria-label", say(label, { device: sayName(name) }));
    show(parts.plug, simulated);
  }

  cabinet.on("game faults", () => {
    const all = cabinet.status?.devices ?? [];
    if (all.map(({ name }) => name).join() !== [...rows.keys()].join()) {
      rows = new Map(all.map(({ name }) => [name, row(name)]));
      list.replaceChildren(...[...rows.values()].map(({ item }) => item));
    }
    all.forEach(update);
  });

  cabinet.on("status", (status) => {
    if (!volume.matches(":active")) volume.value = status.volume;
  });

  volume.oninput = () =>
    cabinet.stream("volume", () =>
      cabinet.call("control.SetVolume", { volume: volume.valueAsNumber }),
    );
}
