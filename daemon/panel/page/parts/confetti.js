// Confetti, for a win or a new best score.

import { byId, html } from "../dom.js";

const COLOURS = ["red", "green", "yellow", "blue", "start", "select"];
const PIECES = 70;

export function confetti(cabinet) {
  let before = null;

  cabinet.on("game", ({ best }) => {
    const { phase, last_result: result } = cabinet.status;
    const justEnded = phase === "over" && before === "playing";
    before = phase;
    if (!justEnded || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    if (result?.outcome === "won" || (result?.score && result.score === best)) {
      for (let piece = 0; piece < PIECES; piece++) toss(COLOURS[piece % COLOURS.length]);
    }
  });
}

function toss(colour) {
  const between = (low, high) => low + Math.random() * (high - low);
  const piece = html("i", { "data-colour": colour });
  const from = between(0, 100);
  const fall = {
    translate: [`${from}vw 0`, `${from + between(-12, 12)}vw 110vh`],
    rotate: ["1 1 1 0deg", `1 1 1 ${between(500, 1400)}deg`],
  };
  const timing = { duration: between(1800, 3400), delay: between(0, 700), easing: "ease-in" };
  byId("confetti").append(piece);
  piece.animate(fall, timing).onfinish = () => piece.remove();
}
