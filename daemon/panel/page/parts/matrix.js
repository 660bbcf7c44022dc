// The matrix, as round LEDs that glow.

import { byId, clamp } from "../dom.js";
import { onFrames } from "../frames.js";

const LED_RADIUS = 0.43;  // of the pitch
const UNLIT = "#13101b";
const MOST_PIXELS = 768;  // across; more would cost time, and look no better

export function matrix(cabinet) {
  const canvas = byId("matrix");
  const pen = canvas.getContext("2d", { alpha: false });
  const haze = document.createElement("canvas");
  let frame = null;
  let grille = null;

  function fit() {
    const wanted = Math.min(canvas.clientWidth * devicePixelRatio, MOST_PIXELS);
    const pitch = clamp(Math.ceil(wanted / frame.width), 4, 24);
    if (grille && canvas.width === frame.width * pitch && canvas.height === frame.height * pitch) return;
    [canvas.width, canvas.height] = [frame.width * pitch, frame.height * pitch];
    [haze.width, haze.height] = [frame.width / 4, frame.height / 4];
    haze.getContext("2d").imageSmoothingQuality = "high";
    grille = pen.createPattern(hole(pitch), "repeat");
  }

  function layer(blend, opacity, paint) {
    pen.globalCompositeOperation = blend;
    pen.globalAlpha = opacity;
    if (paint === grille || paint === UNLIT) {
      pen.fillStyle = paint;
      pen.fillRect(0, 0, canvas.width, canvas.height);
    } else {
      pen.drawImage(paint, 0, 0, canvas.width, canvas.height);
    }
  }

  function draw() {
    haze.getContext("2d").drawImage(frame, 0, 0, haze.width, haze.height);
    pen.imageSmoothingEnabled = false;
    layer("source-over", 1, UNLIT);
    layer("lighter", 0.85, frame);  // the glow makes up the rest; any more, and orange turns yellow
    layer("source-over", 1, grille);
    pen.imageSmoothingEnabled = true;  // a small picture, stretched smoothly, is a cheap blur
    layer("lighter", 0.3, frame);
    layer("lighter", 0.25, haze);
  }

  onFrames(cabinet, "matrix", (next) => {
    const resized = next.width !== frame?.width || next.height !== frame?.height;
    frame?.close();
    frame = next;
    if (resized) fit();
    draw();
  });

  addEventListener("resize", () => {
    if (!frame) return;
    fit();
    draw();
  });
}

/** Black, with a round hole for one LED. */
function hole(pitch) {
  const tile = Object.assign(document.createElement("canvas"), { width: pitch, height: pitch });
  const pen = tile.getContext("2d");
  pen.fillStyle = "#05030a";
  pen.rect(0, 0, pitch, pitch);
  pen.arc(pitch / 2, pitch / 2, pitch * LED_RADIUS, 0, 2 * Math.PI);
  pen.fill("evenodd");
  return tile;
}
