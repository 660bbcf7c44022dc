// The seven-segment digits.

import { byId, svg } from "../dom.js";
import { say } from "../words.js";

// Segments a to g, then the point: the order of a pattern's bits.
const SEGMENTS = [
  "M4 0h10",
  "M18 4v10",
  "M18 22v10",
  "M4 36h10",
  "M0 22v10",
  "M0 4v10",
  "M4 18h10",
  "M24.5 36h.1",
];
const PITCH = 32;

export function digits(cabinet) {
  const display = byId("digits");

  const digit = (_, place) =>
    svg(
      "g",
      { transform: `translate(${14 + place * PITCH} 8) skewX(-6)` },
      ...SEGMENTS.map((d) => svg("path", { d })),
    );

  cabinet.on("output:digits", ({ segments, text }) => {
    if (display.children.length !== segments.length) {
      display.setAttribute("viewBox", `0 0 ${segments.length * PITCH + 14} 52`);
      display.replaceChildren(...segments.map(digit));
    }
    segments.forEach((pattern, place) => {
      [...display.children[place].children].forEach((segment, bit) => {
        segment.classList.toggle("lit", Boolean(pattern & (1 << bit)));
      });
    });
    const label = text ? say("The digits show {text}", { text }) : say("The digits show nothing");
    display.setAttribute("aria-label", label);
  });
}
