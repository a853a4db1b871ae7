// A whole game played from a menu, for two or three players.

import { range, remembered } from "../lists.js";
import { afterTurn, standingOf } from "../rules/standing.js";
import { expected } from "./menu.js";

/** @import {Settings} from "../rules/ruleset.js" */
/** @import {Chase} from "./chase.js" */

const PASSES = 4; // of policy iteration, for a round in which nobody scores

export class MenuGame {
  /** @type {Map<number, number[][]>} */
  #rounds = new Map();
  /** For each seat, everyone's chances by the scores with which its turn ends. @type {Map<number, number[]>[]} */
  #banked = [new Map(), new Map(), new Map()];

  /** @param {Settings} settings @param {Chase} chase */
  constructor(settings, chase) {
    this.settings = settings;
    this.chase = chase;
    this.worths = this.#banked.map(() => chase.menu.newWorths());
  }

  /** @param {number[]} scores */
  #keyOf(scores) {
    return scores.reduce((key, score) => key * (this.settings.target + this.chase.menu.width) + score, 1);
  }

  /** Everyone's chances before the final round. @param {number[]} scores @param {number} seat  who is on turn */
  chances(scores, seat) {
    return remembered(this.#rounds, this.#keyOf(scores), () => this.#playRound(scores))[seat];
  }

  /** Everyone's chances by the brains that a seat banks, from 1. @param {number[]} scores @param {number} seat */
  #outlook(scores, seat) {
    const [known, key] = [this.#banked[seat], this.#keyOf(scores)];
    const step = (this.settings.target + this.chase.menu.width) ** (scores.length - 1 - seat);
    /** @type {number[][]} */
    const outlook = [[]];
    for (let brains = 1; brains < this.chase.menu.width; brains++) {
      if (!known.has(key + brains * step)) {
        const after = afterTurn(this.settings, standingOf(scores, seat), brains);
        const ending = after.scores[seat] >= this.settings.target;
        known.set(key + brains * step, ending ? this.chase.chances(after) : this.chances(after.scores, after.seat));
      }
      outlook.push(known.get(key + brains * step) ?? []);
    }
    return outlook;
  }

  /** Everyone's chances with each seat on turn. If nobody scores, the round comes back to where it began.
   * @param {number[]} scores */
  #playRound(scores) {
    const { menu } = this.chase;
    const seats = range(0, scores.length);
    // The outlook after scoring nothing is filled in by each pass.
    const outlooks = seats.map((seat) => this.#outlook(scores, seat));
    const worths = seats.map((seat) => menu.worthsOfScoring(outlooks[seat], seat, this.worths[seat]));
    /** @type {number[][]} */
    const found = [];
    let first = outlooks[seats.length - 1][1]; // a guess at the chances with the first seat on turn
    for (let pass = 0; pass < PASSES; pass++) {
      let again = 1;
      for (let seat = seats.length - 1; seat >= 0; seat--) {
        outlooks[seat][0] = seat + 1 < seats.length ? found[seat + 1] : first;
        const turn = menu.best(worths[seat], outlooks[seat][0][seat]);
        found[seat] = expected(turn, outlooks[seat]);
        again *= turn[0];
      }
      first = first.map((chance, seat) => chance + (found[0][seat] - chance) / (1 - again)); // where these picks settle
    }
    return found;
  }
}
