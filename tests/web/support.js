import { readFileSync } from "node:fs";

import { setCatalog } from "../../tables/static/web/api/variants.js";

/** @import { MoveInfo, Rules, VariantInfo } from "openapi" */

const { schemas } = JSON.parse(readFileSync(new URL("../../docs/openapi.json", import.meta.url), "utf8")).components;

/** @type {Record<string, { code: string, params: string[] }>} */
export const REASONS = schemas.Reason["x-reasons"];

/**
 * @param {string} name
 * @param {string} title
 * @param {Partial<MoveInfo>} [more]
 * @returns {MoveInfo}
 */
const move = (name, title, more) => ({ name, title, description: "", needs: null, for_less: false, ...more });

/**
 * @param {string} name
 * @param {Partial<VariantInfo>} more
 * @returns {VariantInfo}
 */
const game = (name, more) => ({
  name,
  title: name,
  description: "",
  motto: "",
  notes: [],
  moves: [],
  bonuses: [],
  player_deals: false,
  has_odds: false,
  rules: /** @type {Rules} */ ({ decks: 6, boxes: 1, for_less: false }),
  fixed_rules: [],
  is_default: false,
  trick_cards: null,
  ...more,
});

export const HOUSE_GAME = game("house", {
  title: "The House's Game",
  moves: [
    move("insurance", "Insurance", { needs: "take", for_less: true }),
    move("hit", "Hit"),
    move("stand", "Stand"),
    move("double", "Double", { for_less: true }),
    move("split", "Split"),
    move("surrender", "Surrender"),
  ],
  bonuses: [{ name: "777_spades", title: "7-7-7 of spades", pays: "3:1" }],
  fixed_rules: ["for_less"],
});

setCatalog({
  results: [
    game("buying", { moves: [move("hit", "Draw"), move("stand", "Sit"), move("buy", "Buy", { needs: "amount" })] }),
    game("odd", { moves: [move("turn", "Turn"), move("run", "Run")] }),
    HOUSE_GAME,
  ],
  side_bets: [{ name: "plus_three", title: "21+3", description: "Poker.", lines: [{ name: "trips", title: "Three of a kind", pays: "30:1" }] }],
});
