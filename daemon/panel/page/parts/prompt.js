// A line under the screen that says what to do next. It is also what a screen reader hears of a game.

import { byId, inWords, write } from "../dom.js";

const count = (number, one, many) => `${number} ${number === 1 ? one : many}`;

function maze({ state, level }) {
  return state === "level_up"
    ? `Level ${level} cleared!`
    : `Level ${level}: roll to the green goal.`;
}

function balloon({ state, player, volume, mode, held, choices, chosen, card_in_slot }) {
  if (choices?.length) {
    const asked = { players: "Players", mode: "Mode", aiming: `Aim ${held} at` }[state];
    return `${asked ?? `Player ${player}`}: ${choices[chosen]}. Select changes it, start takes it.`;
  }
  return {
    new_balloon: "Fit a new balloon, then press start.",
    players: `How many are playing? Insert that card. The mode is ${mode}.`,
    getting_ready: card_in_slot ? "Pull the card out." : "Letting the old air out…",
    turn: `Player ${player}, play a card. The balloon is at ${Math.round(volume)}.`,
    aiming: `Player ${player}, aim ${held}: insert a player’s card.`,
    acting: "Hold your breath…",
    card_out: "Pull the card out.",
    finale: "Take cover!",
  }[state];
}

function duel({ state, computer_offered, opponent_silent, opponent_paused }) {
  if (opponent_silent) return "The link to your rival is lost. Waiting for it…";
  if (opponent_paused) return "Your rival has paused.";
  if (state !== "seeking") return undefined;
  return `Looking for a rival…${computer_offered ? " Or press start to play the computer." : ""}`;
}

function mastermind(details) {
  const last = details.guesses?.at(-1);
  const clue = last
    ? `${last.digits.join(" ")}: ${last.exact} exact, ${last.misplaced} misplaced. `
    : "";
  return (
    duel(details) ??
    {
      setting_cypher: "Choose your secret code of four digits.",
      awaiting_cypher: "Your rival is choosing a code…",
      guessing: `${clue}Your guess!`,
      awaiting_feedback: "Checking…",
      waiting: `${clue}Your rival’s turn.`,
    }[details.state]
  );
}

function simon(details) {
  const { state, length, lives } = details;
  return (
    duel(details) ??
    {
      choosing: "Press select to go first, or start to go second.",
      watching: "Watch closely…",
      entering: length
        ? `Repeat ${count(length, "colour", "colours")}, add one, and press start.`
        : "Begin with any colour, and press start.",
      waiting: "Your rival’s turn…",
      correcting: `Wrong! It went like this. ${count(lives, "life", "lives")} left.`,
    }[state]
  );
}

function coach({ state, boat, morale }) {
  return {
    startup: `Hailing boat ${boat}…`,
    unpaired: "Looking for a free boat…",
    asserting: `Boat ${boat} is free: press red to take command!`,
    awaiting_result: `Hailing boat ${boat}…`,
    paired:
      morale <= -5 ? "The crew is grumbling. Ease off!" : `Boat ${boat} is yours. Take the helm!`,
    mutiny: "Mutiny! Shake the cabinet!",
    suppressing: "Putting the mutiny down…",
  }[state];
}

const GAMES = new Map(Object.entries({ maze, balloon, mastermind, simon, coach }));
const OUTCOMES = new Map([
  ["won", "You win!"],
  ["lost", "Bad luck!"],
  ["finished", "Time is up!"],
]);

function words({ game, phase, details, paused_because, last_result }, { down = [] } = {}) {
  if (down.length && phase !== "over") return `Check the ${inWords(down[0])}: it is down.`;
  if (phase === "idle") {
    return details.peer_waits_for === game
      ? "A rival is waiting: press start!"
      : "Press start to play!";
  }
  if (phase === "paused") {
    const plain = paused_because === "requested" || paused_because.endsWith(" is down");
    return `Paused${plain ? "" : `: ${paused_because}`}. Press start to go on.`;
  }
  if (phase === "over" && last_result) {
    const { outcome, score } = last_result;
    const verdict =
      OUTCOMES.get(outcome) ?? `${inWords(outcome).replace(/./, (c) => c.toUpperCase())}!`;
    return `${verdict}${score === null ? "" : ` Score: ${score}.`} Press start to play again.`;
  }
  return GAMES.get(game)?.(details) ?? "";
}

export function prompt(cabinet) {
  cabinet.on("status game", () => write(byId("prompt"), words(cabinet.status, cabinet.game)));
}
