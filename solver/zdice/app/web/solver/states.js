// The small model's states: what is in the cup, what is in hand, and which heroes a rescue would take.
//
// A state forgets the rest of a position: which dice are shotguns, brains or discards. Those matter only at a refill
// or when Run Over, and there origin.js works out what they are likely to be.
//
// Each die adds a weight to a state's key, which depends on its kind and place. So a move adds a fixed amount to the
// key, whatever else is in the cup, and no links between states need be stored.

import { range, remembered } from "../lists.js";
import { land } from "../rules/play.js";
import { brainsOf, NO_DICE, start } from "../rules/position.js";
import { HAND, hasSign, throwsOf } from "../rules/ruleset.js";

/** @import {Company, Die, Item, Rules} from "../rules/ruleset.js" */
/** @import {Lot} from "../rules/position.js" */

/**
 * @typedef {{cup: number, feet: number, singles: number, doubles: number}} Weights
 * @typedef {{step: number, gain: number, shotguns: number, item: Item, sign?: string, chance: number}} Effect
 *   What a throw adds to the key, to the brains and to the shotguns.
 */

/** A hero is one die, so its places can be numbered in turn. @param {Die} die @param {number} unit @returns {Weights} */
function weightsOf(die, unit) {
  const [singles, doubles] = [die.rescuedSingle ? 3 : 0, die.rescuedDouble ? 4 : 0];
  return { cup: unit, feet: unit * (die.count + 1), singles: unit * singles, doubles: unit * doubles };
}

/** Each way that the dice of one kind can lie. @param {Rules} rules @param {Die} die */
function lotsOf(rules, die) {
  const lots = range(0, Math.min(die.count, HAND) + 1).flatMap((feet) =>
    range(0, die.count - feet + 1).map((cup) => ({ ...NO_DICE, cup, feet })),
  );
  /** @param {string} brain */
  const canShow = (brain) =>
    die.faces.some((face) => face.name === brain) ||
    (die.ownBrain === brain && (die.drink || hasSign(rules, "dead-end")));
  if (die.rescuedSingle && canShow("brain")) lots.push({ ...NO_DICE, singles: 1 });
  if (die.rescuedDouble && canShow("double-brain")) lots.push({ ...NO_DICE, doubles: 1 });
  return lots;
}

/** @param {Weights} weights @param {Lot} lot */
function weigh(weights, { cup, feet, singles, doubles }) {
  return cup * weights.cup + feet * weights.feet + singles * weights.singles + doubles * weights.doubles;
}

/** One lot of each kind, in every way that holds no more than a hand. @param {Lot[][]} ways */
function combinations(ways) {
  /** @type {Lot[][]} */
  const found = [];
  /** @type {Lot[]} */
  const chosen = ways.map(() => NO_DICE);
  /** @param {number} kind @param {number} room */
  const choose = (kind, room) => {
    for (const lot of ways[kind]) {
      if (lot.feet > room) continue;
      chosen[kind] = lot;
      if (kind) choose(kind - 1, room - lot.feet);
      else found.push(chosen.slice());
    }
  };
  choose(ways.length - 1, HAND);
  return found;
}

export class States {
  /** @type {Map<string, Effect[]>} */
  #effects = new Map();

  /** @param {Rules} rules */
  constructor(rules) {
    this.rules = rules;
    /** @type {Weights[]} */
    this.weights = [];
    /** @type {Lot[][]} */
    const ways = rules.dice.map((die) => lotsOf(rules, die));
    let unit = 1;
    for (const [kind, die] of rules.dice.entries()) {
      this.weights.push(weightsOf(die, unit));
      unit += Math.max(...ways[kind].map((lot) => weigh(this.weights[kind], lot)));
    }
    /** Each state's lots. */
    this.lots = combinations(ways);
    this.count = this.lots.length;
    this.keys = new Int32Array(this.count);
    this.feet = new Uint8Array(this.count);
    this.cup = new Uint8Array(this.count);
    /** Each key's state. */
    this.withKey = new Int32Array(unit);
    for (const [state, lots] of this.lots.entries()) {
      this.keys[state] = this.keyOf(lots);
      this.withKey[this.keys[state]] = state;
      for (const { feet, cup } of lots) {
        this.feet[state] += feet;
        this.cup[state] += cup;
      }
    }
    /** The same state with an empty cup: all that a throw depends on. */
    this.hand = this.#without((lot, weights) => lot.cup * weights.cup);
    /** The same state with its feet discarded. */
    this.feetless = this.#without((lot, weights) => lot.feet * weights.feet);
    /** The same state with its feet back in the cup. */
    this.pooled = this.#without((lot, weights) => lot.feet * (weights.feet - weights.cup));
    /** The same state with no hero at risk, where no hero is left to make a rescue. */
    this.heedless = this.#without((lot, weights, _, state) =>
      this.#hasRescuer(state) ? 0 : lot.singles * weights.singles + lot.doubles * weights.doubles,
    );
    /** The same state with no hero but those in hand. */
    this.heroless = this.#without((lot, weights, die) => (die.hero && !lot.feet ? weigh(weights, lot) : 0));
  }

  /** @param {number} state */
  #hasRescuer(state) {
    return this.lots[state].some((lot, kind) => this.rules.dice[kind].hero && lot.cup + lot.feet > 0);
  }

  /** @param {(lot: Lot, weights: Weights, die: Die, state: number) => number} share  what a lot takes from the key */
  #without(share) {
    return this.keys.map((whole, state) => {
      let key = whole;
      for (let kind = 0; kind < this.weights.length; kind++) {
        key -= share(this.lots[state][kind], this.weights[kind], this.rules.dice[kind], state);
      }
      return this.withKey[key];
    });
  }

  /** @param {Lot[]} lots */
  keyOf(lots) {
    return lots.reduce((key, lot, kind) => key + weigh(this.weights[kind], lot), 0);
  }

  /** @param {Lot[]} lots */
  stateOf(lots) {
    return this.withKey[this.keyOf(lots)];
  }

  /** The distinct effects of throwing a hand. @param {number} hand  a state with an empty cup
   * @param {Company} company @param {Item} item */
  effects(hand, company, item) {
    return remembered(this.#effects, `${hand} ${company} ${item === "drink"}`, () => {
      const before = { ...start(this.rules), lots: this.lots[hand] };
      const counts = before.lots.map((lot) => lot.feet);
      /** @type {Map<string, Effect>} */
      const distinct = new Map();
      for (const { outcome, chance } of throwsOf(this.rules, counts, company, item)) {
        const { shotguns, item: found, ...after } = land(this.rules, before, outcome);
        const step = this.keyOf(after.lots) - this.keys[hand];
        const gain = brainsOf({ ...before, ...after }) - brainsOf(before);
        const effect = { step, gain, shotguns, item: found, sign: outcome.sign, chance: 0 };
        remembered(distinct, Object.values(effect).join(), () => effect).chance += chance;
      }
      return [...distinct.values()];
    });
  }
}
