// The simulated sticks, and shaking the cabinet.

import { byId, clamp, setVariables, show } from "../dom.js";
import { onHold, onPad } from "../hands.js";

const JOLT_MS = 100;
const SHORTEST_SHAKE_MS = 1500; // so that one tap is a whole shake

export function helm(cabinet) {
  sticks(cabinet);
  shake(cabinet);
  cabinet.on("game", () => {
    show(byId("shake"), cabinet.works("accelerometer") && cabinet.asksFor("shake"));
    show(
      byId("helm"),
      ["pond", "sticks", "shake"].some((id) => !byId(id).hasAttribute("hidden")),
    );
  });
}

function sticks(cabinet) {
  const [pad, aux] = [byId("sticks"), byId("aux")];
  let steering = { speed: 0, turn: 0 };
  const send = () =>
    cabinet.stream("sticks", () => cabinet.set("sticks", { ...steering, aux: aux.valueAsNumber }));

  onPad(pad, 1, (x, y) => {
    steering = { speed: clamp(y, -1, 1), turn: clamp(-x, -1, 1) }; // anticlockwise is positive
    send();
  });
  aux.oninput = send;
  cabinet.on("output:sticks", ({ speed, turn }) => setVariables(pad, { x: -turn, y: speed }));
}

function shake(cabinet) {
  const button = byId("shake");
  let until = 0;
  let began = 0;
  let jolting = null;
  let side = 1;

  function jolt() {
    const going = performance.now() < until;
    side = -side;
    const felt = going ? { x: 1.8 * side, y: 1.2 * side, z: 1 } : { x: 0, y: 0, z: 1 };
    cabinet.stream("accelerometer", () => cabinet.set("accelerometer", felt));
    document.body.classList.toggle("shaking", going);
    jolting = going ? setTimeout(jolt, JOLT_MS) : null;
  }

  function begin() {
    [began, until] = [performance.now(), Infinity];
    if (jolting === null) jolt();
  }

  onHold(button, "x", begin, () => (until = began + SHORTEST_SHAKE_MS));
  cabinet.on("status", ({ details }) => button.classList.toggle("wanted", !!details.shake_now));
}
