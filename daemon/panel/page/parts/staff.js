// What staff do: open and close the cabinet, add credits, and download the scores or a backup.

import { byId, html, show, write } from "../dom.js";
import { inEachLanguage, locale, phrase, say } from "../words.js";

const WHEN = { dateStyle: "full", timeStyle: "short" };
const DAY_MS = 24 * 3600 * 1000;
const KEEP_MS = 60_000; // for the browser to copy a download to its file
const BROKE_OFF = phrase("The connection to the cabinet broke off.");
const SIGNED_OUT = phrase("The token has changed. Enter the new one.");

export function staff(cabinet) {
  door(cabinet);
  credits(cabinet);
  downloads();
}

function door(cabinet) {
  const until = byId("until");

  cabinet.on("status language", () => {
    const { open, opens_at } = cabinet.status;
    const when = opens_at && new Date(opens_at).toLocaleString(locale(), WHEN);
    const closed = when ? say("Closed until {when}.", { when }) : say("The cabinet is closed.");
    write(byId("door"), open ? say("The cabinet is open.") : closed);
    write(byId("turn-door"), open ? say("Close now") : say("Open now"));
  });

  byId("turn-door").onclick = () =>
    cabinet.call(cabinet.status.open ? "control.Close" : "control.Open");
  until.onfocus = () => {
    const localNow = Date.now() - new Date().getTimezoneOffset() * 60_000;
    until.min = new Date(localNow + DAY_MS).toISOString().slice(0, 10);
  };
  onSubmit(until, () => cabinet.call("control.Close", { until: until.value }));
}

function credits(cabinet) {
  const count = byId("credit-count");

  cabinet.on("status language", () => {
    const { credits, coins } = cabinet.status;
    show(count.form, credits !== null);
    write(byId("till"), say("Credits: {credits}. Coins taken: {coins}.", { credits, coins }));
  });

  onSubmit(count, () => cabinet.call("control.AddCredits", { count: count.valueAsNumber }));
}

function onSubmit({ form }, action) {
  form.onsubmit = (event) => {
    event.preventDefault();
    action();
  };
}

function downloads() {
  const line = byId("download-news");
  let busy = false;
  let news = () => "";

  function tell(words, failed = false) {
    news = words;
    write(line, news());
    line.classList.toggle("failed", failed);
  }

  for (const button of document.querySelectorAll("[data-download]")) {
    button.onclick = async () => {
      if (busy) return;
      busy = true;
      tell(() => say("Fetching it from the cabinet…"));
      const { why, file, incomplete } = await download(button.dataset.download);
      busy = false;
      if (why) return tell(() => say("Nothing was saved: {why}", { why: say(why) }), true);
      const files = incomplete.join(", ");
      const lacks = () => say("Left out in whole or in part: {files}", { files });
      tell(() => `${say("Downloaded {file}.", { file })} ${files && lacks()}`);
    };
  }
  inEachLanguage(() => write(line, news()));
}

/** The browser is given the file only once it is whole, so a failure leaves no file behind. */
async function download(what) {
  try {
    const answer = await fetch(`download/${what}`, { method: "POST" });
    if (answer.status === 401) return { why: SIGNED_OUT };
    if (!answer.ok) return { why: (await answer.text()) || BROKE_OFF };
    const href = URL.createObjectURL(await answer.blob());
    const file = answer.headers.get("Content-Disposition").split('"')[1];
    html("a", { href, download: file }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
    return { file, incomplete: JSON.parse(answer.headers.get("Funfair-Incomplete") ?? "[]") };
  } catch {
    return { why: BROKE_OFF };
  }
}
