// The chosen game's best scores.

import { byId, html, show } from "../dom.js";

const PLACES = 3;
const WHEN = new Intl.DateTimeFormat([], {
  day: "numeric",
  month: "short",
  hour: "numeric",
  minute: "2-digit",
});

export function scores(cabinet) {
  function row({ play_id, score, ended_at }) {
    return html(
      "li",
      { class: play_id === cabinet.status.last_result?.play_id ? "latest" : "" },
      html("b", {}, score.toLocaleString()),
      html("time", { datetime: ended_at }, WHEN.format(new Date(ended_at))),
    );
  }

  cabinet.on("game", async ({ name }) => {
    const best =
      (await cabinet.call("control.Scores", { game: name, limit: PLACES }))?.scores ?? [];
    byId("scores").replaceChildren(...best.map(row));
    show(byId("no-scores"), !best.length);
  });
}
