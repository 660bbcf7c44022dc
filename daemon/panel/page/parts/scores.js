// The boards of the game on show (today's, the all-time one, the venue's), and blanking a name.

import { ask } from "../ask.js";
import { byId, html, show, write } from "../dom.js";
import { locale, say } from "../words.js";

const PLACES = 10;
const HOUR = { hour: "numeric", minute: "2-digit" };
const DAY = { day: "numeric", month: "short" };

export function scores(cabinet) {
  const tabs = ["today", "all-time", "venue"];
  let picked = null;
  let tab = null;
  let asked = "";

  function row({ play_id, score, ended_at, player }) {
    const when = ended_at && new Date(ended_at).toLocaleString(locale(), tab === "today" ? HOUR : DAY);
    return html(
      "li",
      { class: play_id === cabinet.status.last_result?.play_id ? "latest" : "" },
      html("b", {}, score.toLocaleString(locale())),
      html("bdi", {}, player ?? ""),
      ended_at ? html("time", { datetime: ended_at }, when) : "",
      player ? blanker(player) : "",
    );
  }

  // A name on the venue's board is blanked on the cabinet that it was signed on.
  function venueRow({ score, player, cabinet: place }) {
    const who = [player, place].filter(Boolean).join(" · ");
    return html("li", {}, html("b", {}, score.toLocaleString(locale())), html("bdi", {}, who));
  }

  function blanker(player) {
    const label = say("Blank the name {player}", { player });
    const button = html("button", { "aria-label": label, title: label }, "×");
    button.onclick = async () => {
      const question = say("Take the name “{player}” off every score, for good? The scores stay.", {
        player,
      });
      if (await ask(question, say("Blank it"), say("Keep it"))) {
        cabinet.call("control.BlankName", { player });
      }
    };
    return button;
  }

  async function rowsOf(game, venue) {
    if (tab === "venue") return venue.map(venueRow);
    const today = tab === "today";
    return (await cabinet.call("control.Scores", { game, today, limit: PLACES }))?.scores.map(row);
  }

  async function follow() {
    if (!cabinet.onShow) return;
    const { name, venue_scores: venue = [] } = cabinet.onShow;
    const { scores_changed, plays_today, last_result } = cabinet.status;
    const offered = venue.length ? tabs : tabs.slice(0, -1);
    tab = offered.includes(picked) ? picked : offered.at(-1);
    write(byId("plays-today"), say("Plays on this cabinet today: {count}", { count: plays_today }));
    const changing = [name, tab, venue, scores_changed, plays_today, last_result, locale()];
    const wanted = JSON.stringify(changing);
    if (wanted === asked) return;
    asked = wanted;
    for (const each of tabs) {
      show(byId(each), offered.includes(each));
      byId(each).setAttribute("aria-pressed", each === tab);
    }
    const rows = await rowsOf(name, venue);
    if (wanted !== asked) return;
    byId("scores").replaceChildren(...(rows ?? []));
    const none = tab === "today" ? say("None today. Step right up!") : say("None yet. Step right up!");
    write(byId("no-scores"), rows ? none : say("The scores could not be read."));
    show(byId("no-scores"), !rows?.length);
  }

  for (const each of tabs) {
    byId(each).onclick = () => {
      picked = each;
      follow();
    };
  }
  cabinet.on("status game", follow);
  cabinet.on("lost", () => (asked = ""));
}
