// A button for each of the cabinet's languages, if it has several.

import { byId, html, show } from "../dom.js";

export function languages(cabinet) {
  const row = byId("languages");
  let laidOut = "";

  function button([language, name]) {
    const attributes = { value: language, lang: language.replace("_", "-"), "aria-label": name };
    const face = html("button", { ...attributes, title: name }, language.slice(0, 2).toUpperCase());
    face.onclick = () => {
      cabinet.call("control.SetLanguage", { language });
      byId("cabinet").focus({ preventScroll: true }); // so that Enter is start again
    };
    return face;
  }

  cabinet.on("language", (names) => {
    if (JSON.stringify(names) !== laidOut) row.replaceChildren(...Object.entries(names).map(button));
    laidOut = JSON.stringify(names);
    show(row, row.children.length > 1);
    for (const face of row.children) {
      face.setAttribute("aria-pressed", face.value === cabinet.status.language);
    }
  });
}
