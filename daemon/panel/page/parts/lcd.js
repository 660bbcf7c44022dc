// The LCD, its touch screen, and the light of the room that it stands in.

import { byId, clamp, setVariables, show } from "../dom.js";
import { onFrames } from "../frames.js";
import { onKeys, onPointer } from "../hands.js";

const [WIDTH, HEIGHT] = [320, 240];
const SETTLE_MS = 70; // the driver wants three samples before it believes a release
const STEP = 11;
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEYPAD_KEYS = { Backspace: "clear", k: "ok" };

export function lcd(cabinet) {
  const [glass, fingertip, light] = [byId("lcd-glass"), byId("fingertip"), byId("light")];
  let aim = { x: WIDTH / 2, y: HEIGHT / 2 };

  onFrames(cabinet, "lcd", (frame) => {
    const pen = byId("lcd").getContext("2d");
    pen.imageSmoothingEnabled = false;
    pen.drawImage(frame, 0, 0, pen.canvas.width, pen.canvas.height);
    frame.close();
  });

  function touch(place) {
    if (!cabinet.works("touch")) return;
    cabinet.pace.move("finger", SETTLE_MS, () => cabinet.set("touch", place), !("x" in place));
  }

  function tap(place) {
    touch(place);
    touch({});
  }

  function point(at) {
    setVariables(fingertip, { x: at.x / WIDTH, y: at.y / HEIGHT });
    show(fingertip, true);
  }

  onPointer(glass, { down: (x, y) => touch(onGlass(x * WIDTH, y * HEIGHT)), up: () => touch({}) });
  onKeys([..."01234567", ...Object.keys(KEYPAD_KEYS)], byId("keypad-keys"), (key) => {
    const place = cabinet.prop("keypad")?.[KEYPAD_KEYS[key] ?? key];
    if (place) tap(place);
  });

  // Any other game's screen is worked by steering a fingertip.
  glass.onkeydown = (event) => {
    if (event.key === "t" && !event.repeat) tap(aim);
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    const [across, down] = STEPS[event.key];
    point((aim = onGlass(aim.x + across * STEP, aim.y + down * STEP)));
  };
  glass.onblur = () => show(fingertip, false);
  cabinet.on("output:touch", (at) => ("x" in at ? point(at) : show(fingertip, false)));

  cabinet.on("game", () => {
    const touchable = cabinet.works("touch");
    glass.classList.toggle("touchable", touchable);
    glass.tabIndex = touchable ? 0 : -1;
    show(byId("keypad-keys"), cabinet.asksFor("keypad"));
    const wanted = cabinet.uses("lcd") || cabinet.works("light") || cabinet.asksFor("wheel");
    show(byId("screens"), wanted);
  });

  // The slider runs from 1 to 10,000 lux, in equal ratios, as the eye does.
  light.oninput = () => {
    cabinet.stream("light", () => cabinet.set("light", { lux: Math.round(10 ** light.value) }));
  };
  cabinet.on("output:light", ({ lux }) => {
    if (!light.matches(":active, :focus")) light.value = Math.log10(Math.max(1, lux));
    light.setAttribute("aria-valuetext", `${lux} lux`);
  });
}

function onGlass(x, y) {
  return { x: clamp(Math.floor(x), 0, WIDTH - 1), y: clamp(Math.floor(y), 0, HEIGHT - 1) };
}
