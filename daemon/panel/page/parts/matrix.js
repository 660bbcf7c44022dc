// The matrix, as round LEDs that glow.

import { byId, clamp } from "../dom.js";
import { onFrames } from "../frames.js";

const LED_RADIUS = 0.43; // of the pitch
const UNLIT = "#13101b";
const BETWEEN_LEDS = "#05030a";
const MOST_PIXELS = 768; // across; more would cost time, and look no better
// Shares of an LED's colour. Were their sum much over 1, orange would turn yellow.
const [CORE, HALO, HAZE] = [0.85, 0.3, 0.25];

export function matrix(cabinet) {
  const canvas = byId("matrix");
  const screen = canvas.getContext("2d", { alpha: false });
  let frame = null;
  let cores, glow, haze, grille;

  function fit() {
    const { width, height } = frame;
    const wanted = Math.min(canvas.clientWidth * devicePixelRatio, MOST_PIXELS);
    const pitch = clamp(Math.ceil(wanted / width), 4, 24);
    [canvas.width, canvas.height] = [width * pitch, height * pitch];
    [cores, glow, haze] = [1, 1, 4].map((coarser) => sheet(width / coarser, height / coarser));
    haze.imageSmoothingQuality = "high";
    grille = sheet(canvas.width, canvas.height);
    fill(grille, grille.createPattern(hole(pitch), "repeat"));
  }

  // The mixing is done at one pixel an LED. A small picture, stretched smoothly, is a cheap blur.
  function draw() {
    lay(haze, frame);
    fill(cores, UNLIT);
    lay(cores, frame, "lighter", CORE);
    fill(glow, "#000");
    lay(glow, frame, "lighter", HALO);
    lay(glow, haze.canvas, "lighter", HAZE);
    screen.imageSmoothingEnabled = false;
    lay(screen, cores.canvas);
    lay(screen, grille.canvas);
    screen.imageSmoothingEnabled = true;
    lay(screen, glow.canvas, "lighter");
  }

  onFrames(cabinet, "matrix", (next) => {
    const reshaped = next.width !== frame?.width || next.height !== frame?.height;
    frame?.close();
    frame = next;
    if (reshaped) fit();
    draw();
  });

  new ResizeObserver(() => {
    if (!frame) return;
    fit();
    draw();
  }).observe(byId("cabinet"));
}

function sheet(width, height) {
  return Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
}

function fill(pen, fillStyle) {
  Object.assign(pen, { fillStyle, globalCompositeOperation: "source-over", globalAlpha: 1 });
  pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
}

function lay(pen, picture, blend = "source-over", opacity = 1) {
  Object.assign(pen, { globalCompositeOperation: blend, globalAlpha: opacity });
  pen.drawImage(picture, 0, 0, pen.canvas.width, pen.canvas.height);
}

function hole(pitch) {
  const pen = sheet(pitch, pitch);
  pen.fillStyle = BETWEEN_LEDS;
  pen.rect(0, 0, pitch, pitch);
  pen.arc(pitch / 2, pitch / 2, pitch * LED_RADIUS, 0, 2 * Math.PI);
  pen.fill("evenodd");
  return pen.canvas;
}
