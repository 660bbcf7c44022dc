// The simulated card reader, and the cards that the game is asking for.

import { byId, html, setVariables, show } from "../dom.js";
import { Pace, onKeys } from "../hands.js";
import { say } from "../words.js";
import { cardBack, cardFace, holes, suit } from "./card_faces.js";
import { Deal, HAND_SIZE } from "./deal.js";

const SETTLE_MS = 350; // the reader believes only what has stood for 200 ms
const AUTO_PULL_MS = 700;

export function cards(cabinet) {
  let [deck, playerCards, modeCard, empty] = [[], []];
  const [slot, hand] = [byId("slot"), byId("hand")];
  const pace = new Pace();
  // A play has no number until it ends, so it is known by the one before it.
  const deal = () => new Deal(deck, cabinet.status.last_result?.play_id ?? 0);
  let offers = [];
  let laidOut = "";
  let inserted = null; // the offer that this page has put in the slot
  let pulling;

  const slide = (code) =>
    pace.move("slot", SETTLE_MS, () => cabinet.set("card_reader", { code }), code === empty);
  const occupied = () =>
    inserted !== null || (cabinet.outputs.card_reader?.code ?? empty) !== empty;

  /** A double click plays one card. A card for the game's next question only waits its turn. */
  const isSecondAnswer = ({ question, card }) =>
    inserted?.question === question && (inserted.card !== modeCard || card === modeCard);

  async function insert(offer) {
    if (!offer?.playable || (byId("auto-pull").checked && isSecondAnswer(offer))) return;
    if (occupied()) pull();
    inserted = offer;
    if (offer.player) deal().offer(offer.player, offer.place, cabinet.status.details.cards_played);
    layOut();
    await slide(offer.card.code);
    if (byId("auto-pull").checked && inserted === offer) pulling = setTimeout(pull, AUTO_PULL_MS);
  }

  function pull() {
    clearTimeout(pulling);
    if (!occupied()) return;
    inserted = null;
    slide(empty);
    layOut();
  }

  function wanted({ state, players, player }) {
    if (!cabinet.asksFor("deal")) return deck.map((card) => ({ card, key: "" }));
    const byNumber = (card) => ({ card, key: String(card.amount) });
    if (state === "players") {
      const counted = (card) => ({ ...card, effect: say("For a game of {count}.", { count: card.amount }) });
      return [...playerCards.slice(1).map(counted).map(byNumber), { card: modeCard, key: "m" }];
    }
    if (state === "aiming") return playerCards.slice(0, players).map(byNumber);
    if (!player || state === "over") return [];
    return deal()
      .hand(player)
      .map((card, place) => ({ card, key: String(place + 1), player, place }));
  }

  function layOut() {
    const { phase, details } = cabinet.status;
    const asked = !cabinet.asksFor("deal") || ["players", "turn", "aiming"].includes(details.state);
    const playable = phase === "playing" && asked;
    const question = `${details.state} ${details.mode} ${details.cards_played}`;
    offers = wanted(details).map((offer) => ({ ...offer, playable, question }));
    hand.classList.toggle("whole-deck", offers.length === deck.length);
    const layout = JSON.stringify(offers.map(({ card, player }) => [card, player]));
    if (layout !== laidOut) redraw();
    laidOut = layout;
    offers.forEach(({ card, key }, place) => {
      const away = inserted?.key === key && inserted.card.code === card.code;
      hand.children[place].setAttribute("aria-disabled", !playable);
      hand.children[place].classList.toggle("away", away);
    });
  }

  function redraw() {
    const focused = [...hand.children].indexOf(document.activeElement);
    const faces = offers.map(({ card, key }) => cardFace(card, key));
    faces.forEach((face, place) => (face.onclick = () => insert(offers[place])));
    hand.replaceChildren(...(faces.length ? faces : Array.from({ length: HAND_SIZE }, cardBack)));
    [...hand.children].forEach((card, place, all) => {
      setVariables(card, { fan: place - (all.length - 1) / 2 });
    });
    if (focused >= 0) faces[Math.min(focused, faces.length - 1)]?.focus();
  }

  cabinet.on("game", () => {
    empty = cabinet.prop("empty_slot");
    if (cabinet.prop("deck") !== deck) {
      deck = cabinet.prop("deck") ?? [];
      playerCards = deck.filter(({ kind }) => kind === "player");
      modeCard = { ...deck.find(({ kind }) => kind === "yin yang"), effect: say("Changes the mode.") };
    }
  });

  cabinet.on("status game", () => {
    const { details } = cabinet.status;
    show(byId("card-stall"), cabinet.uses("pump") || cabinet.works("card_reader"));
    if (!cabinet.works("card_reader")) return;
    if (details.player) deal().follow(details);
    else Deal.forget();
    layOut();
  });

  cabinet.on("output:card_reader game", () => {
    const code = cabinet.outputs.card_reader?.code;
    if (code === undefined || empty === undefined) return;
    slot.replaceChildren(holes(code, "reader"));
    slot.setAttribute("aria-disabled", code === empty);
    slot.setAttribute("aria-label", say("The card slot is empty"));
    if (code === empty) return;
    const card = deck.find((each) => each.code === code) ?? { name: say("A card"), kind: "unknown" };
    const advice = html("small", {}, say("pull it out"));
    slot.append(html("span", { class: "stub", "data-suit": suit(card) }, card.name, advice));
    slot.setAttribute("aria-label", say("Pull out {card}", { card: card.name }));
  });

  cabinet.on("lost", () => (inserted = null));
  byId("auto-pull").checked = localStorage.getItem("auto-pull") !== "false";
  byId("auto-pull").onchange = ({ target }) => localStorage.setItem("auto-pull", target.checked);
  slot.onclick = pull;
  onKeys(["p"], slot, pull);
  onKeys([..."12345m"], hand, (key) => insert(offers.find((offer) => offer.key === key)));
}
