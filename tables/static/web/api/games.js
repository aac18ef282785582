// What there is to say of each game beyond its table's rules, which no view tells. A game that is not here still plays.

const isTenValue = (card) => "TJQK".includes(card[0]);
const EXTRAS = ["boxes", "side_bets", "burn"];

/**
 * `about` is for a list of games, `motto` for the felt and `differences` for the rules. `options` are the rules that
 * Practice offers. The rest only finds words: the server decides what is legal and what is paid.
 */
export const GAMES = {
  blackjack: {
    name: "Blackjack",
    about: "Against the house.",
    isUsual: true,
    options: [...EXTRAS, "insurance", "for_less", "early_surrender"],
  },
  spanish21: {
    name: "Spanish 21",
    about: "No tens, but any 21 wins, some with a bonus.",
    motto: "Your 21 always wins",
    differences: [
      "A deck has 48 cards: the tens are out, and the pictures stay.",
      "Your blackjack and any other 21 always win.",
      "A hand of any number of cards may double, once.",
    ],
    doublesLongHands: true,
    bonuses: {
      five_cards: ["Five-card 21", "3 to 2"],
      six_cards: ["Six-card 21", "2 to 1"],
      seven_cards: ["21 of seven or more cards", "3 to 1"],
      "678_mixed": ["6-7-8", "3 to 2"],
      "678_suited": ["6-7-8 of one suit", "2 to 1"],
      "678_spades": ["6-7-8 of spades", "3 to 1"],
      "777_mixed": ["7-7-7", "3 to 2"],
      "777_suited": ["7-7-7 of one suit", "2 to 1"],
      "777_spades": ["7-7-7 of spades", "3 to 1"],
    },
    options: [...EXTRAS, "insurance"],
  },
  freebet: {
    name: "Free Bet",
    about: "Free doubles and splits, but a dealer's 22 pushes.",
    motto: "Dealer's 22 pushes",
    differences: [
      "The house pays for a double on a hard 9, 10 or 11, and for splitting any pair but ten-value cards.",
      "A free chip wins like your own, and costs you nothing if it loses.",
      "A dealer's 22 pushes every hand that is not bust. A blackjack still wins.",
    ],
    isFree: (action, { cards, total }) => (action === "double" ? total >= 9 && total <= 11 : action === "split" && !isTenValue(cards[0])),
    dealerPushesOn: 22,
    options: [...EXTRAS, "insurance"],
  },
  exposure: {
    name: "Double Exposure",
    about: "The dealer's cards lie face up, and ties lose.",
    motto: "Dealer wins ties",
    differences: ["Both of the dealer's cards lie face up.", "The dealer wins ties, but your blackjack beats the dealer's."],
    options: EXTRAS,
  },
  pontoon: {
    name: "Pontoon",
    about: "Buy, draw or sit. One of you deals.",
    playerDeals: true,
    differences: [
      "One player deals, and pays the others from their own stake. Every card lies face up.",
      "Buy adds to your bet and takes a card. Draw takes a card for nothing, and Sit takes no more.",
      "A BlackJack is an ace with a ten-value card. It beats a five-card trick, which beats any total.",
      "A win pays 1 to 1, and a BlackJack or a trick 2 to 1. The dealer wins ties.",
    ],
    options: [],
  },
};

/** A name of the API's, as words. */
export const spelledOut = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
export const gameOf = ({ variant }) => GAMES[variant] ?? { name: spelledOut(variant) };

const BONUSES = Object.assign({}, ...Object.values(GAMES).map((game) => game.bonuses));
export const bonusText = (bonus) => BONUSES[bonus]?.join(" pays ") ?? `${spelledOut(bonus)} bonus`;
