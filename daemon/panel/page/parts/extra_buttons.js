// The buttons, sensors and lamps that have names of the owner's own.

import { byId, html, show } from "../dom.js";
import { onHold, onKeys } from "../hands.js";
import { COLOURS } from "./leds.js";

const KEY_ROWS = ["1234567890", "qwertyuiop", "asdfghjkl", "zxcvbnm"];

/** `usual` has the key of each of the usual buttons, and `move(name, held)` works any button. */
export function extraButtons(cabinet, usual, move) {
  const stall = byId("extra-stall");
  let faces = new Map();
  let byKey = new Map();
  let layout = "";
  const heldByKey = new Map(); // the layout may change while a key is down

  function hold(name, held) {
    faces.get(name)?.classList.toggle("held", held);
    move(name, held);
  }

  function face(name, key, isButton = true) {
    const colour = COLOURS.find((each) => name.split(/[-_\d]/).includes(each)) ?? "gold";
    const attributes = { class: "arcade", "data-colour": colour, "data-name": name, title: name };
    const element = html(isButton ? "button" : "span", attributes, html("span", {}, name));
    faces.set(name, element);
    if (isButton) onHold(element, null, () => hold(name, true), () => hold(name, false));
    if (key) {
      byKey.set(key, name);
      element.setAttribute("aria-keyshortcuts", key);
      element.append(html("kbd", { class: "keys", "aria-hidden": true }, key.toUpperCase()));
    }
    return element;
  }

  function mark() {
    for (const [name, element] of faces) {
      element.classList.toggle("lit", cabinet.outputs.leds?.[name] === true);
      element.classList.toggle("closed", cabinet.outputs.buttons?.[name] === true);
    }
  }

  function lay(pushed, sensors, lamps, taken) {
    [faces, byKey] = [new Map(), new Map()];
    const columns = columnsFor(pushed.length);
    // The keys have the shape of the grid, so nine buttons are QWE, ASD and ZXC.
    const rows = pushed.length > 3 * columns ? KEY_ROWS : KEY_ROWS.slice(1);
    const isFree = (key) => key && !taken.includes(key) && !byKey.has(key);
    const keyAt = (at) => [rows[Math.floor(at / columns)]?.[at % columns]].find(isFree);
    byId("extra-buttons").style.setProperty("--columns", columns);
    byId("extra-buttons").style.setProperty("--rows", Math.ceil(pushed.length / columns));
    byId("extra-buttons").replaceChildren(...pushed.map((name, at) => face(name, keyAt(at))));
    byId("extra-others").replaceChildren(
      ...sensors.map((name) => face(name, [..."0987"].find(isFree))),
      ...lamps.map((name) => face(name, null, false)),
    );
    show(stall, faces.size > 0);
    mark();
  }

  cabinet.on("game", (game) => {
    const { buttons = [], sensors = [], lamps = [] } = cabinet.wiring;
    const isUsual = (name) => Object.hasOwn(usual, name);
    // The staff menu tests every button, and its code may have any.
    const inUse = cabinet.status.screen === "staff" ? buttons : game.buttons;
    const parts = [
      inUse.filter((name) => !isUsual(name) && !sensors.includes(name)),
      // A real coin slot is none of the buttons, and takes only coins.
      sensors.filter((name) => buttons.includes(name) || cabinet.simulates("buttons")),
      lamps.filter((name) => cabinet.uses("leds") && !isUsual(name) && !buttons.includes(name)),
      game.buttons.filter(isUsual).map((name) => usual[name][0]),
    ];
    if (layout === JSON.stringify(parts)) return;
    layout = JSON.stringify(parts);
    for (const [name, element] of faces) if (element.matches(".held")) hold(name, false);
    lay(...parts);
  });
  cabinet.on("output:leds output:buttons", mark);
  onKeys(
    [...KEY_ROWS.join("")],
    stall,
    (key) => byKey.has(key) && hold(heldByKey.set(key, byKey.get(key)).get(key), true),
    (key) => {
      if (heldByKey.has(key)) hold(heldByKey.get(key), false);
      heldByKey.delete(key);
    },
  );
}

/** As square as it can be, with full rows if that takes only one column more. */
function columnsFor(count) {
  if (count <= 3) return Math.max(count, 1);
  const least = Math.ceil(Math.sqrt(count));
  return [least, least + 1].find((columns) => count % columns === 0) ?? least;
}
