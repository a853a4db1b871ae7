// A turn solved for one payoff: which lanes are solved for, and which layer answers for a position.

import { range } from "../lists.js";
import { brainsOf } from "../rules/position.js";
import { deadly } from "../rules/ruleset.js";
import { farLayer, nearLayer } from "./layers.js";
import { LANES_AT_ONCE } from "./rows.js";

/** @import {Position} from "../rules/position.js" */
/** @import {Rules} from "../rules/ruleset.js" */
/** @import {Layer, Model} from "./layers.js" */

const MOST_LANES = 28;
const LANES_BELOW = 4; // a rescue and Run Over can take this many brains
const LANES_ABOVE = 18; // a turn seldom gains more than this
const LEVEL = 2e-3; // to play on is not worth it when all that could be gained is this share of what is held
// See `isNear`. A larger near layer would keep the player waiting, and add little. The more lives are left, the likelier
// the refill, and so the more work it is worth.
const MOST_NEAR_WORK = [300, 500, 1200]; // with one life, two, and more
const BUS_WORK = 4; // times the work, while the bus can be ridden

/** Whether a near layer is small enough. Its work is the cups that can follow, in each situation that can.
 * @param {Rules} rules @param {Position} position */
function isNear(rules, { lots, shotguns, item, bus }) {
  const cups = lots.reduce((ways, lot) => ways * (lot.cup + lot.feet + 1), 1);
  const lives = deadly(rules, item) - shotguns;
  const work = cups * lives * (bus === "available" || bus === "riding" ? BUS_WORK : 1);
  return work <= MOST_NEAR_WORK[Math.min(lives, MOST_NEAR_WORK.length) - 1];
}

export class SolvedTurn {
  /** @type {Layer | null} */
  #far = null;

  /** @param {Model} model @param {(brains: number) => number} payoff  never falls as the brains rise */
  constructor(model, payoff) {
    this.model = model;
    this.states = model.states;
    this.payoff = payoff;
  }

  /** @param {number} brains */
  #isLevel(brains) {
    const [bust, held, most] = [0, brains, brains + 2 * MOST_LANES].map(this.payoff);
    return most - held < LEVEL * (held - bust);
  }

  /** A far layer with lanes enough for a player who holds so many brains. @param {number} brains */
  #farFor(brains) {
    const lanes = this.#far?.lanes;
    if (this.#far && lanes && lanes.first <= Math.max(brains - LANES_BELOW, 0)) {
      const end = lanes.first + lanes.count;
      if (brains + LANES_ABOVE <= end || this.#isLevel(end)) return this.#far;
    }
    const fitsFromNone = brains + LANES_ABOVE <= MOST_LANES || this.#isLevel(MOST_LANES);
    const first = fitsFromNone ? 0 : brains - LANES_BELOW;
    const count = range(1, MOST_LANES).find((lane) => lane % LANES_AT_ONCE === 0 && this.#isLevel(first + lane));
    this.#far = farLayer(this.model, this.payoff, first, count ?? MOST_LANES);
    return this.#far;
  }

  /** What each position that can follow this one is worth, with best play. It holds until the next call.
   * @param {Position} position @returns {(later: Position) => number} */
  outlookFrom(position) {
    const far = this.#farFor(brainsOf(position));
    const layer = isNear(this.states.rules, position) ? nearLayer(far, position) : far;
    return (later) => this.#worth(layer, later, "decision");
  }

  /** What a roll about to be drawn is worth by the far layer alone, for when many are wanted. @param {Position} ready */
  roughWorth(ready) {
    return this.#worth(this.#farFor(brainsOf(ready)), ready, "ready");
  }

  /** @param {Layer} layer @param {Position} position @param {"decision" | "ready"} step */
  #worth(layer, position, step) {
    const [{ shotguns, item, bus, lots }, brains] = [position, brainsOf(position)];
    const [pool, hand] = [this.states.poolOf(lots), this.states.feetOf(lots)];
    const row = layer.stage({ shotguns, item, bus })[step](pool, hand);
    return this.payoff(brains) + layer.rows.cell(row, brains - layer.lanes.first);
  }
}
