// The page's texts in the cabinet's language. Each is written in English, and is its own key.
//
// The catalogue gets the texts of the HTML, and each literal that comes first in a call of `say`
// or `phrase`.

const LABELS = ["aria-label", "title", "placeholder"];
const followers = [];
let texts = new Map();
let wanted = "en";

/** As in say("Boat {number}", { number: 2 }). */
export function say(message, values = {}) {
  const text = texts.get(message) ?? message;
  return text.replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}

/** Marks a message that `say` gets later. */
export const phrase = (message) => message;

/** For a name such as card_reader, which is shown as it is if it has no translation. */
export const sayName = (name) => say(name).replaceAll("_", " ");

/** For dates and numbers. In English, the browser's own habits are kept. */
export const locale = () => [document.documentElement.lang].filter((code) => code !== "en");

/** Calls `write` now, and again whenever the language changes. */
export function inEachLanguage(write) {
  followers.push(write);
  write();
}

/** Resolves to the name of each of the cabinet's languages, or to null if nothing has changed. */
export async function speak(language) {
  wanted = language;
  const answer = await fetch(`words.json?language=${language}`).catch(() => null);
  const words = answer?.ok && (await answer.json().catch(() => null));
  if (!words || wanted !== language) return null;
  texts = new Map(Object.entries(words.texts));
  document.documentElement.lang = language.replace("_", "-");
  for (const write of followers) write();
  return words.languages;
}

// This runs before any part has added to the page, so it finds only what the HTML has.
for (const element of document.body.querySelectorAll(":not(noscript)")) {
  for (const name of LABELS) {
    const message = element.getAttribute(name);
    if (message) followers.push(() => element.setAttribute(name, say(message)));
  }
  for (const node of element.childNodes) {
    if (node.nodeType !== Node.TEXT_NODE || !node.data.trim()) continue;
    const [, before, words, after] = node.data.match(/^(\s*)(.*?)(\s*)$/s);
    followers.push(() => (node.data = before + say(words.replace(/\s+/g, " ")) + after));
  }
}
