// Bellman's equation for all the states of one situation: so many shotguns, an item or none, and the bus.
//
// A state's value is a row with a lane for each number of brains held. A row holds premiums: what going on is worth
// over stopping. With b brains,
//
//     decision[b] = the highest going[b] of the legal actions, or 0 if there is none
//     going[b]    = max(0, ready[b]), of the state that a refill leaves if there is one
//     ready[b]    = the mean of ready[b] over the next die drawn, or with a full hand,
//                   the mean over throws of payoff[b + gain] + decision[b + gain], less payoff[b].
//
// A draw stays within its pool, so a pool is solved all at once, when it is first needed. What is kept of it is a
// block: a row for each of its hands. That ends, as every move but two takes a die out of play or changes the
// situation: three feet rolled again are a geometric series, and a refill is handed to another stage.

import { deadly, HAND, handSize } from "../rules/ruleset.js";
import { addTerm, beginSum, ZEROS } from "./rows.js";

/** @import {Plan} from "../rules/ruleset.js" */
/** @import {Layer} from "./layers.js" */
/** @import {Situation} from "./origin.js" */
/** @import {RidingStage} from "./riding-stage.js" */
/** @import {Hand, Pool} from "./states.js" */
/** @import {Effect} from "./throws.js" */

/** A stage in which the player is not on the bus. */
export class Stage {
  /** By an effect's `change`: the stage that it leads to, or null for a bust. @type {(Stage | null)[]} */
  following = [this];
  /** By hand, the effects that are survived. @type {(Effect[] | null)[]} */
  #effects;
  /** @type {Map<number, number>} */
  #readies = new Map();
  /** @type {Stage | null} */
  #withBus = null;

  /** @param {Layer} layer @param {Situation} situation
   * @param {boolean} isDraft  a draft forgets the heroes after one roll, and values a refill like a stop */
  constructor(layer, situation, isDraft) {
    const { states } = layer.origin;
    this.layer = layer;
    this.situation = situation;
    this.isDraft = isDraft;
    this.states = states;
    this.rows = layer.rows;
    this.places = isDraft ? states.herolessPlaces : states.places;
    this.handCount = states.hands.length;
    this.handSize = handSize(situation.bus);
    this.lastRoll = layer.lanes.lastRolls(situation);
    this.#effects = states.hands.map(() => null);
    /** Each pool's block of decisions, or 0. */
    this.decisions = new Int32Array(states.poolCount);
    /** The blocks on which a throw's dice land. */
    this.landings = this.decisions;
    this.rollPlans = states.plans("roll", situation.bus);
    this.busPlans = states.plans("bus", situation.bus);
    /** For going on within this stage. */
    this.ownPlans = this.rollPlans;
  }

  /** The stage that catching the bus leads to, or leaving it. */
  get withBus() {
    const bus = this.situation.bus === "riding" ? "gone" : "riding";
    this.#withBus ??= this.layer.stage({ ...this.situation, bus });
    return this.#withBus;
  }

  /** @param {Effect} effect */
  after({ change, shotguns: more, item: found }) {
    if (this.following[change] === undefined) {
      const [shotguns, item] = [this.situation.shotguns + more, this.situation.item ?? found];
      const alive = shotguns < deadly(this.states.rules, item);
      this.following[change] = alive ? this.layer.stage({ ...this.situation, shotguns, item }) : null;
    }
    return this.following[change];
  }

  /** A state's row. @param {Int32Array} blocks  of this stage @param {number} pool @param {number} hand */
  rowIn(blocks, pool, hand) {
    if (!blocks[pool]) this.#find(pool);
    return blocks[pool] + this.places[pool * this.handCount + hand] * this.rows.stride;
  }

  /** @param {number} pool @param {number} hand */
  decision(pool, hand) {
    return this.rowIn(this.decisions, pool, hand);
  }

  /** @param {number} number */
  #find(number) {
    const pool = this.states.pool(number);
    const simpler = this.isDraft ? pool.heroless : this.layer.simplify(pool, this.situation);
    if (simpler === number) return this.solve(pool);
    if (!this.decisions[simpler]) this.#find(simpler);
    this.share(simpler, number);
  }

  /** Let one pool's blocks stand for another's. @param {number} solved @param {number} pool */
  share(solved, pool) {
    this.decisions[pool] = this.decisions[solved];
  }

  /** @param {Pool} pool */
  solve(pool) {
    const { hands } = pool;
    this.decisions[pool.number] = this.rows.newRows(pool.hands.length);
    this.findGoings(pool, hands, this.decisions);
    for (const hand of hands) {
      if (!planAt(this.busPlans, pool, hand)) continue;
      const riding = /** @type {RidingStage} */ (this.withBus);
      const row = this.decision(pool.number, hand.number);
      this.rows.raise(row, row, riding.rowIn(riding.goings, pool.number, hand.number), 1);
    }
  }

  /** @param {Pool} pool @param {Hand[]} hands @param {Int32Array} blocks  in which the pool's is filled in */
  findGoings(pool, hands, blocks) {
    const { rows } = this;
    for (const hand of hands) {
      const plan = planAt(this.ownPlans, pool, hand);
      if (plan?.refill) this.#refill(pool, hand, plan, this.rowIn(blocks, pool.number, hand.number));
    }
    const readies = this.#findReadies(pool, hands);
    for (const hand of hands) {
      const plan = planAt(this.ownPlans, pool, hand);
      const ready = plan ? readies + hand.number * rows.stride : ZEROS;
      if (!plan?.refill) rows.raise(this.rowIn(blocks, pool.number, hand.number), ZEROS, ready, 1);
    }
    rows.giveBack(readies);
  }

  /** @param {Pool} pool @param {Hand} hand @param {Plan} plan @param {number} row  to set */
  #refill(pool, hand, plan, row) {
    const held = plan.leftovers ? this.states.handOf(pool.lots.map((lot) => lot.cup)) : hand.number;
    const sum = beginSum();
    if (!this.isDraft) {
      const next = this.layer.afterRefill(this.situation);
      for (const refilled of this.layer.origin.refills(pool.number, this.situation)) {
        addTerm(next.ready(refilled.pool, held), refilled.chance);
      }
    }
    this.rows.raise(row, ZEROS, this.rows.endSum(sum, row), 1);
  }

  /** @param {number} number  the pool's @param {number} hand */
  ready(number, hand) {
    let first = this.#readies.get(number);
    if (!first) {
      const pool = this.states.pool(number);
      first = this.#findReadies(pool, pool.hands);
      this.#readies.set(number, first);
    }
    return first + hand * this.rows.stride;
  }

  /** Borrowed rows, in the order of the hands' numbers. @param {Pool} pool @param {Hand[]} hands  the smallest first */
  #findReadies(pool, hands) {
    const first = this.rows.borrow();
    for (let place = hands.length - 1; place >= 0; place--) {
      const hand = hands[place];
      if (hand.size === this.handSize) this.throw(pool, hand, first + hand.number * this.rows.stride);
      else if (hand.size < this.handSize) this.#draw(pool, hand, first);
    }
    return first;
  }

  /** @param {Pool} pool @param {Hand} hand @param {number} first */
  #draw({ lots, size }, hand, first) {
    const { stride } = this.rows;
    const sum = beginSum();
    for (let kind = 0; kind < lots.length; kind++) {
      const inCup = lots[kind].cup - hand.counts[kind];
      if (inCup) addTerm(first + hand.withOneMore[kind] * stride, inCup / (size - hand.size));
    }
    this.rows.endSum(sum, first + hand.number * stride);
  }

  /** @param {Pool} pool @param {Hand} hand @param {number} row  to set */
  throw(pool, hand, row) {
    const sum = beginSum();
    const again = this.addLandings(pool, hand);
    const refills = planAt(this.ownPlans, pool, hand)?.refill;
    if (refills) addTerm(this.decision(pool.number, hand.number), again);
    this.rows.endSum(sum, row);
    if (!refills) this.rows.magnifyGains(row, 1 / (1 - again));
  }

  /** Add the terms of a throw, but for three feet, whose chance is returned. @param {Pool} pool @param {Hand} hand */
  addLandings(pool, hand) {
    const { number, rescueStep, atRisk } = pool;
    const effects = this.#effects[hand.number] ?? this.#listEffects(hand);
    const allFeet = hand.size === HAND ? hand.number : -1;
    let again = 0;
    addTerm(this.lastRoll(hand, atRisk), 1);
    for (let place = 0; place < effects.length; place++) {
      const { step, feet, gain, rescue, change, chance } = effects[place];
      const stage = /** @type {Stage} */ (this.following[change]);
      if (feet === allFeet) again += chance;
      else if (rescue) addTerm(stage.rowIn(stage.landings, number + step + rescueStep, feet) + gain - atRisk, chance);
      else addTerm(stage.rowIn(stage.landings, number + step, feet) + gain, chance);
    }
    return again;
  }

  /** @param {Hand} hand */
  #listEffects(hand) {
    const effects = this.layer.lanes.throws.of(hand, "alone", this.situation.item);
    const survived = effects.filter((effect) => this.after(effect));
    this.#effects[hand.number] = survived;
    return survived;
  }
}

/** @param {(Plan | undefined)[][]} plans @param {Pool} pool @param {Hand} hand */
export function planAt(plans, pool, hand) {
  return plans[hand.size][Math.min(pool.size - hand.size, HAND)];
}
