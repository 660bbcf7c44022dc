// The paper side of the balloon game: a shuffled pile, and four cards in each player's hand.

export const HAND_SIZE = 4;

export class Deal {
  #pile = [];
  #discards;
  #hands = new Map();

  constructor(deck) {
    const effects = deck.filter(({ kind }) => kind !== "player");
    this.#discards = effects.flatMap((card) => Array(card.copies).fill(card));
  }

  hand(player) {
    if (!this.#hands.has(player)) {
      this.#hands.set(
        player,
        Array.from({ length: HAND_SIZE }, () => this.#draw()),
      );
    }
    return this.#hands.get(player);
  }

  spend(player, place) {
    this.#discards.push(...this.hand(player).splice(place, 1, this.#draw()));
  }

  #draw() {
    if (!this.#pile.length) this.#pile = this.#discards.splice(0);
    return this.#pile.splice(Math.floor(Math.random() * this.#pile.length), 1)[0];
  }
}
