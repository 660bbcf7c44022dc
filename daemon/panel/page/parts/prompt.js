// The line under the screen: the cabinet's own caption. It is all that a screen reader hears.

import { byId, write } from "../dom.js";

export function prompt(cabinet) {
  cabinet.on("status", ({ caption }) => write(byId("prompt"), caption ?? ""));
}
