// A stage in which the player is on the bus.
//
// A bus die that leaves the other dice as they fell is thrown after them, as a step of its own, which is less work. So
// the dice land on rows of their own, which hold the premium of going on once that die is thrown.

import { addTerm, beginSum, ZEROS } from "./rows.js";
import { planAt, Stage } from "./stage.js";

/** @import {Layer} from "./layers.js" */
/** @import {Situation} from "./origin.js" */
/** @import {Hand, Pool} from "./states.js" */
/** @import {Effect} from "./throws.js" */

export class RidingStage extends Stage {
  /** By hand, the effects of a bus die that turns the other dice. @type {(Effect[] | null)[]} */
  #turning;

  /** @param {Layer} layer @param {Situation} situation @param {boolean} isDraft */
  constructor(layer, situation, isDraft) {
    super(layer, situation, isDraft);
    this.landings = new Int32Array(this.states.poolCount);
    this.goings = new Int32Array(this.states.poolCount);
    // Staying on the bus, once the feet are discarded, is like catching it.
    this.ownPlans = this.states.plans("bus", "available");
    this.#turning = this.states.hands.map(() => null);
  }

  /** @param {number} solved @param {number} pool */
  share(solved, pool) {
    for (const blocks of [this.decisions, this.landings, this.goings]) blocks[pool] = blocks[solved];
  }

  /** A throw may leave the pool as it was, with feet, and riding on without feet throws from it: hence the order.
   * @param {Pool} pool */
  solve(pool) {
    const hands = pool.busHands;
    for (const blocks of [this.decisions, this.landings, this.goings]) {
      blocks[pool.number] = this.rows.newRows(hands.length);
    }
    for (const hand of hands) if (hand.size) this.#decide(pool, hand);
    this.findGoings(pool, hands, this.goings);
    this.#decide(pool, hands[0]);
  }

  /** Fill in a state's decision, and its landing. @param {Pool} pool @param {Hand} hand */
  #decide(pool, hand) {
    const { noFeet } = this.states;
    const leaving = planAt(this.rollPlans, pool, hand) ? this.withBus.decision(pool.number, hand.number) : ZEROS;
    const ridingOn = this.rowIn(this.goings, pool.number - hand.weight, noFeet);
    this.rows.raise(this.decision(pool.number, hand.number), leaving, ridingOn, 1);
    this.#throwBus(pool.number, hand.number, this.rowIn(this.landings, pool.number, hand.number));
  }

  /** @param {number} pool @param {number} hand @param {number} row  to set */
  #throwBus(pool, hand, row) {
    const { rows } = this;
    const { throws, first } = this.layer.lanes;
    const sum = beginSum();
    for (const effect of throws.busFaces) {
      const stage = this.after(effect);
      if (stage) addTerm(stage.decision(pool, hand) + effect.gain, effect.chance);
    }
    const work = rows.borrow();
    addTerm(this.#runOver(pool, hand, work) - 1, throws.chanceOfRunOver);
    rows.endSum(sum, row);
    rows.giveBack(work);
    // With no brain, there is none to lose.
    if (first === 0) rows.addToCell(row, 0, throws.chanceOfRunOver * rows.cell(this.withBus.decision(pool, hand), 0));
  }

  /** The premium of going on once a token is given up, or a die if that is better.
   * @param {number} pool @param {number} hand @param {number} work  a row that may be set */
  #runOver(pool, hand, work) {
    const gone = this.withBus;
    let best = gone.decision(pool, hand);
    for (const { step, chance } of this.layer.origin.givenBack(pool, this.situation.item)) {
      best = this.rows.raise(work, best, gone.decision(pool + step, hand), chance);
    }
    return best;
  }

  /** A hero who is rescued under Yield is left out of the cup, or a pool could lead back to itself.
   * @param {Pool} pool @param {Hand} hand @param {number} row  to set */
  throw(pool, hand, row) {
    const { throws } = this.layer.lanes;
    const sum = beginSum();
    this.addLandings(pool, hand);
    const turning = this.#turning[hand.number] ?? throws.of(hand, "turning", this.situation.item);
    this.#turning[hand.number] = turning;
    for (const effect of turning) {
      const { step, feet, gain, rescue, chance } = effect;
      const stage = this.after(effect);
      if (!stage) continue;
      const next = stage.decision(rescue ? pool.riskless + step : pool.number + step, feet);
      addTerm(next + (rescue ? gain - pool.atRisk : gain), chance * throws.chanceOfTurning);
    }
    this.rows.endSum(sum, row);
  }
}
