// The brain counts that a turn is solved for, and what one more roll is worth at each if the player then stops.

import { range, remembered } from "../lists.js";
import { deadly } from "../rules/ruleset.js";

/** @import {Situation} from "./origin.js" */
/** @import {Rows} from "./rows.js" */
/** @import {Hand} from "./states.js" */
/** @import {Throws} from "./throws.js" */

/** With any other number of brains, the player is taken to stop. */
export class Lanes {
  /** By situation, then by hand and brains at risk. @type {Map<string, number[]>} */
  #lastRolls = new Map();
  /** @type {Map<number, Float64Array>} */
  #premiums = new Map();

  /** @param {Throws} throws @param {(brains: number) => number} payoff  a bust is worth as much as no brains
   * @param {number} first  the brains of lane 0 @param {Rows} rows  where to keep what is worked out */
  constructor(throws, payoff, first, rows) {
    this.throws = throws;
    this.payoff = payoff;
    this.first = first;
    this.count = rows.lanes;
    this.rows = rows;
  }

  /** What gaining so many brains adds to the payoff in each lane. @param {number} gain */
  #premiumsOf(gain) {
    const { first, count, payoff } = this;
    return remembered(this.#premiums, gain, () =>
      Float64Array.from(range(first, first + count), (brains) => payoff(Math.max(brains + gain, 0)) - payoff(brains)),
    );
  }

  /** Gives the row of premiums for throwing a hand and then stopping, when a rescue would take so many brains.
   * @param {Situation} situation @returns {(hand: Hand, atRisk: number) => number} */
  lastRolls(situation) {
    const { shotguns, item, bus } = situation;
    const known = remembered(this.#lastRolls, `${shotguns} ${item} ${bus === "riding"}`, () => []);
    const hands = this.throws.states.hands.length;
    return (hand, atRisk) => {
      const place = atRisk * hands + hand.number;
      known[place] ??= this.#lastRoll(situation, hand, atRisk);
      return known[place];
    };
  }

  /** @param {Situation} situation @param {Hand} hand @param {number} atRisk */
  #lastRoll({ shotguns, item, bus }, hand, atRisk) {
    /** The chance of each gain in brains; a bust loses them all. @type {Map<number, number>} */
    const gains = new Map();
    for (const effect of this.throws.of(hand, bus === "riding" ? "bus" : "alone", item)) {
      let gain = effect.rescue ? effect.gain - atRisk : effect.gain;
      if (shotguns + effect.shotguns >= deadly(this.throws.states.rules, item ?? effect.item)) gain = -Infinity;
      gains.set(gain, (gains.get(gain) ?? 0) + effect.chance);
    }
    const total = new Float64Array(this.count);
    for (const [gain, chance] of gains) {
      const premiums = this.#premiumsOf(gain);
      for (let lane = 0; lane < total.length; lane++) total[lane] += chance * premiums[lane];
    }
    return this.rows.from(total);
  }
}
