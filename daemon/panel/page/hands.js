// The player's hands: keys, pointers, and presses that last long enough for a chip to notice.

import { isShown } from "./dom.js";

const CLICK_FOLLOWS_MS = 400; // at most, after the pointer that causes it has lifted
const FIELDS = "input[type=date], input[type=number]";

const heldKeys = new Map();

/** Calls `down(key)` and `up(key)` for any of `keys`, while `element` is on the page. */
export function onKeys(keys, element, down, up = () => {}) {
  addEventListener("keydown", (event) => {
    const key = keyOf(event);
    if (!keys.includes(key) || !isShown(element) || belongsToBrowser(event)) return;
    event.preventDefault();
    if (event.repeat) return;
    heldKeys.set(event.code, [...(heldKeys.get(event.code) ?? []), () => up(key)]);
    down(key);
  });
}

/** Esc is stop wherever the focus is, and whatever other keys are down. */
export function onEscape(down, up) {
  const take = (event) => {
    if (event.key !== "Escape" || event.repeat) return;
    heldKeys.set(event.code, [up]);
    down();
  };
  addEventListener("keydown", take, { capture: true });
}

/** While `active()`, these keys go to `down(key)`, and to nothing else on the page. */
export function takeKeys(keys, active, down) {
  const take = (event) => {
    if (!keys.includes(keyOf(event)) || !active() || belongsToBrowser(event)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) down(keyOf(event));
  };
  addEventListener("keydown", take, { capture: true });
}

const keyOf = ({ key }) => (key?.length === 1 ? key.toLowerCase() : key);

function belongsToBrowser({ key, target, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey || document.querySelector("dialog[open]")) return true;
  if (target.matches(FIELDS)) return true;
  if (key === "Enter" || key === " ") return target.matches("button, input");
  return key.startsWith("Arrow") && target.matches("input, ol");
}

function letGo(code) {
  for (const up of heldKeys.get(code) ?? []) up();
  heldKeys.delete(code);
}

addEventListener("keyup", ({ code }) => letGo(code));
addEventListener("blur", () => [...heldKeys.keys()].forEach(letGo));
// What was clicked gives its focus up, so that Enter and the arrows go on working the cabinet.
addEventListener("click", ({ detail, target }) => {
  if (detail && !target.matches(FIELDS)) setTimeout(giveUpFocus);
});

function giveUpFocus() {
  if (!document.activeElement.closest("dialog")) document.activeElement.blur();
}

/** Follows one pointer at a time. Each handler gets x and y, from 0 to 1 across the element. */
export function onPointer(element, { down, move = () => {}, up }) {
  let pointer = null;
  const place = ({ clientX, clientY }) => {
    const box = element.getBoundingClientRect();
    return [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
  };
  element.addEventListener("pointerdown", (event) => {
    if (pointer !== null || event.button !== 0) return;
    pointer = event.pointerId;
    element.setPointerCapture(pointer);
    down(...place(event));
  });
  element.addEventListener("pointermove", (event) => {
    if (event.pointerId === pointer) move(...place(event));
  });
  for (const type of ["pointerup", "pointercancel"]) {
    element.addEventListener(type, (event) => {
      if (event.pointerId !== pointer) return;
      pointer = null;
      up();
    });
  }
  element.addEventListener("mousedown", (event) => event.preventDefault()); // it takes no focus
  element.addEventListener("contextmenu", (event) => pointer !== null && event.preventDefault());
}

/** A button that can be held: by a pointer, or by its key if it has one. Any other click is a tap. */
export function onHold(button, key, down, up) {
  let liftedAt = -Infinity;
  onPointer(button, { down, up });
  if (key) onKeys([key], button, down, up);
  button.addEventListener("pointerup", ({ timeStamp }) => (liftedAt = timeStamp));
  button.addEventListener("click", ({ timeStamp }) => {
    if (timeStamp - liftedAt < CLICK_FOLLOWS_MS) return;
    down();
    up();
  });
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Does things in order, and leaves each thing alone for a while after it has moved. A tap on a
 * trackpad lasts no time at all, and a debouncer would rightly take it for noise.
 */
export class Pace {
  #queue = Promise.resolve();
  #freeAt = new Map();
  static stops = 0;

  /** A stop cancels each move that has yet to be made, unless that move only `letsGo`. */
  move(thing, restMs, action, letsGo = false) {
    const stops = Pace.stops;
    this.#queue = this.#queue.then(async () => {
      const wait = (this.#freeAt.get(thing) ?? 0) - performance.now();
      if (wait > 0) await pause(wait);
      if (letsGo || stops === Pace.stops) await action();
      this.#freeAt.set(thing, performance.now() + restMs);
    });
    return this.#queue;
  }
}

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const SHORTEST_PUSH_MS = 150; // a quicker tap would fall between two of the chip's samples
const PAD_REACH = 0.4; // of the pad's width, from its middle

/** A pad that springs back, for a pointer or the arrows. `moved` gets x and y (up), 1 at the rim. */
export function onPad(pad, keyReach, moved) {
  const point = (x, y) => moved((x - 0.5) / PAD_REACH, (0.5 - y) / PAD_REACH);
  onPointer(pad, { down: point, move: point, up: () => moved(0, 0) });

  const held = new Map();
  const along = (axis) => [...held.keys()].reduce((sum, key) => sum + ARROWS[key][axis], 0);
  const follow = () => moved(keyReach * along(0), keyReach * along(1));

  function push(key) {
    held.set(key, performance.now());
    follow();
  }

  async function release(key) {
    const since = held.get(key);
    await pause(since + SHORTEST_PUSH_MS - performance.now());
    if (held.get(key) === since && held.delete(key)) follow();
  }

  onKeys(Object.keys(ARROWS), pad, push, release);
}
