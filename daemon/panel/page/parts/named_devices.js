// The devices that an owner names: strips, servos, coils, and any type from another package.

import { byId, html, inWords, setVariables, show, svg, write } from "../dom.js";
import { inEachLanguage, say } from "../words.js";

const MOST_BULBS = 150; // on a longer strip, a bulb shows the brightest of several LEDs
const UNLIT = 24;
const STRUCK_MS = 160;

const DRAWINGS = new Map([
  ["strip", strip],
  ["servo", servo],
  ["coil", coil],
]);

export function namedDevices(cabinet) {
  const strips = html("div", { id: "strips" });
  const list = html("ul");
  const shelf = html("section", { id: "shelf", class: "board" }, list);
  inEachLanguage(() => shelf.setAttribute("aria-label", say("Booth")));
  byId("cabinet").prepend(strips);
  document.querySelector(".aside").prepend(shelf);
  const drawn = new Map();
  const followed = new Set();

  function draw(name, { type, ...view } = {}) {
    if (type && drawn.get(name)?.type !== type) {
      drawn.get(name)?.element.remove();
      const { picture, update } = (DRAWINGS.get(type) ?? keysAndValues)(inWords(name));
      const label = html("b", {}, inWords(name));
      const element = type === "strip" ? picture : html("li", {}, picture, label);
      element.dataset.part = name;
      (type === "strip" ? strips : list).append(element);
      drawn.set(name, { type, element, update });
      tidy();
    }
    if (type) drawn.get(name).update(view);
  }

  function tidy() {
    for (const [name, { element }] of drawn) {
      const device = cabinet.status.devices.find((each) => each.name === name);
      if (device) element.dataset.state = device.state;
      show(element, Boolean(device)); // a reload may have taken it away
    }
    show(strips, Boolean(strips.querySelector(":scope > :not([hidden])")));
    show(shelf, Boolean(list.querySelector(":scope > :not([hidden])")));
  }

  cabinet.on("game", () => {
    for (const { name } of cabinet.status.devices.filter(({ name }) => !followed.has(name))) {
      followed.add(name);
      cabinet.on(`output:${name}`, (view) => draw(name, view));
      draw(name, cabinet.outputs[name]);
    }
    tidy();
  });
  tidy();
}

/** A canvas with one pixel for each bulb, since restyling as many elements is slow. */
function strip(name) {
  const canvas = html("canvas", { height: 1 });
  const picture = html("div", { role: "img" }, canvas);

  function update({ colours }) {
    picture.setAttribute("aria-label", say("The strip {name}", { name }));
    const levels = colours.match(/../g).map((pair) => parseInt(pair, 16));
    const leds = levels.length / 3;
    const image = new ImageData(Math.min(leds, MOST_BULBS), 1);
    if (canvas.width !== image.width) {
      canvas.width = image.width;
      setVariables(canvas, { bulbs: image.width });
    }
    levels.forEach((level, at) => {
      const bulb = 4 * Math.floor((Math.floor(at / 3) * image.width) / leds);
      const onScreen = 255 * (level / 255) ** (1 / 2.2); // an LED's light is linear
      image.data[bulb + (at % 3)] = Math.max(image.data[bulb + (at % 3)], onScreen, UNLIT);
      image.data[bulb + 3] = 255;
    });
    canvas.getContext("2d").putImageData(image, 0, 0);
  }

  return { picture, update };
}

function servo(name) {
  const picture = svg(
    "svg",
    { class: "servo", viewBox: "-40 -42 80 60", role: "img" },
    svg("path", { class: "sweep", d: "M-35 0a35 35 0 0 1 70 0" }),
    svg("rect", { x: -20, y: -6, width: 40, height: 22, rx: 4 }),
    svg("path", { class: "arm", d: "M0 0h-29" }),
    svg("circle", { r: 3 }),
  );

  function update({ degrees }) {
    if (degrees !== null) setVariables(picture, { turn: `${degrees}deg` });
    const label =
      degrees === null
        ? say("The servo {name} is released", { name })
        : say("The servo {name} is at {degrees} degrees", { name, degrees: Math.round(degrees) });
    picture.setAttribute("aria-label", label);
  }

  return { picture, update };
}

/** A pulse is over before the page could hear of it, so the plunger moves when the count does. */
function coil(name) {
  const picture = svg(
    "svg",
    { class: "coil", viewBox: "-40 -42 80 60", role: "img" },
    svg("path", { class: "ring", d: "M-27-34l-7-4M-30-24h-8M27-34l7-4M30-24h8" }),
    svg("path", { class: "bell", d: "M-21-20a21 19 0 0 1 42 0Z" }),
    svg("path", { class: "arm", d: "M0 8v-17" }),
    svg("rect", { x: -13, y: -2, width: 26, height: 18, rx: 4 }),
  );
  let [seen, timer] = [];

  function update({ pulses }) {
    if (pulses > seen) {
      picture.classList.add("struck");
      clearTimeout(timer);
      timer = setTimeout(() => picture.classList.remove("struck"), STRUCK_MS);
    }
    seen = pulses;
    picture.setAttribute("aria-label", say("The coil {name}. Pulses: {pulses}", { name, pulses }));
  }

  return { picture, update };
}

function keysAndValues() {
  const picture = html("dl");

  function update(view) {
    const words = Object.entries(view).flatMap(([key, value]) => [inWords(key), inBrief(value)]);
    if (picture.children.length !== words.length) {
      picture.replaceChildren(...words.map((_, place) => html(place % 2 ? "dd" : "dt")));
    }
    words.forEach((text, place) => write(picture.children[place], text));
  }

  return { picture, update };
}

function inBrief(value) {
  if (typeof value === "boolean") return value ? say("yes") : say("no");
  if (typeof value === "number") return String(Number(value.toFixed(2)));
  return (typeof value === "string" ? value : JSON.stringify(value)).slice(0, 80);
}
