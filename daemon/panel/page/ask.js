// A question, before something is done that cannot be undone.

import { byId, write } from "./dom.js";

/**
 * Resolves to whether the answer was `yes`. Enter says `no`, and so does a stop.
 * The dialog is not modal, since that would put the cabinet's stop button out of reach.
 */
export function ask(question, yes, no) {
  const dialog = byId("ask");
  write(byId("question"), question);
  write(byId("yes"), yes);
  write(byId("no"), no);
  dialog.returnValue = "";
  dialog.show();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}
