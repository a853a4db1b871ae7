// The small model's states. A state is a pool and a hand, each known by its number.
//
// The pool is the dice still in play, in the cup or as feet, and the heroes whom a rescue would take. The hand is which
// of those dice are feet. A state forgets the rest of a position: which dice are shotguns, brains or discards. Those
// matter only at a refill or when Run Over, and there origin.js works out what they are likely to be.
//
// Each die adds a weight to its pool's number, which depends on its kind and place. So a move adds a fixed amount to
// the number, whatever else is in the pool, and no links between states need be stored.

import { range, remembered, repeat, sum } from "../lists.js";
import { NO_DICE } from "../rules/position.js";
import { HAND, hasSign, planFor } from "../rules/ruleset.js";

/** @import {Action, Bus, Die, Place, Plan, Rules} from "../rules/ruleset.js" */
/** @import {Lot} from "../rules/position.js" */

/**
 * @typedef {object} Hand
 * @property {number} number
 * @property {number[]} counts  of each kind
 * @property {number} size
 * @property {number} weight  what its dice add to a pool's number
 * @property {number} heroless  the same hand with no hero
 * @property {number[]} withOneMore  the hand that a die of each kind makes of it
 *
 * @typedef {object} Pool
 * @property {number} number
 * @property {Lot[]} lots  with the feet counted as in the cup
 * @property {number} size  dice in play
 * @property {Hand[]} hands  those that it can give, the smallest first
 * @property {Hand[]} busHands  those that leave room for the bus die
 * @property {boolean} hasHero  in play
 * @property {number} rescueStep  what a rescue adds to its number
 * @property {number} atRisk  the brains that a rescue takes
 * @property {number} riskless  the same pool with no hero at risk
 * @property {number} heroless  the same pool with no hero
 */

/** Each way that the dice of one kind can lie in a pool. A hero is one die. @param {Rules} rules @param {Die} die */
function lotsOf(rules, die) {
  const lots = range(0, die.count + 1).map((cup) => ({ ...NO_DICE, cup }));
  /** @param {string} brain */
  const canShow = (brain) =>
    die.faces.some((face) => face.name === brain) ||
    (die.ownBrain === brain && (die.drink || hasSign(rules, "dead-end")));
  if (die.rescuedSingle && canShow("brain")) lots.push({ ...NO_DICE, singles: 1 });
  if (die.rescuedDouble && canShow("double-brain")) lots.push({ ...NO_DICE, doubles: 1 });
  return lots;
}

/** What a die adds to a pool's number in each place. @param {Lot[]} lots @param {number} unit @returns {Lot} */
function weightsOf(lots, unit) {
  /** @param {Place} place */
  const weight = (place) =>
    unit *
    Math.max(
      lots.findIndex((lot) => lot[place]),
      0,
    );
  return { ...NO_DICE, cup: unit, feet: unit, singles: weight("singles"), doubles: weight("doubles") };
}

/** The counts of each kind in every hand, the smallest hands first. @param {Die[]} dice */
function handfuls(dice) {
  /** @type {number[][]} */
  let found = [[]];
  for (const die of dice) {
    found = found.flatMap((counts) =>
      range(0, Math.min(die.count, HAND - sum(counts)) + 1).map((count) => [...counts, count]),
    );
  }
  return found.sort((one, other) => sum(one) - sum(other));
}

export class States {
  /** @type {Map<string, number>} */
  #handNumbers;
  /** @type {Map<string, (Plan | undefined)[][]>} */
  #plans = new Map();
  /** @type {(Pool | null)[]} */
  #pools;
  /** @type {Lot[][]} */
  #ways;

  /** @param {Rules} rules */
  constructor(rules) {
    this.rules = rules;
    this.#ways = rules.dice.map((die) => lotsOf(rules, die));
    this.poolCount = 1;
    this.weights = this.#ways.map((lots) => {
      const weights = weightsOf(lots, this.poolCount);
      this.poolCount *= lots.length;
      return weights;
    });
    this.#pools = repeat(null, this.poolCount);
    const hands = handfuls(rules.dice);
    this.#handNumbers = new Map(hands.map((counts, number) => [counts.join(), number]));
    this.hands = hands.map((counts, number) => this.#describeHand(counts, number));
    this.noFeet = 0;
    /** Where a hand comes among a pool's, at `pool * hands.length + hand`, once that pool has been asked for. */
    this.places = new Uint16Array(this.poolCount * hands.length);
    /** The same, once the heroes are taken from both. */
    this.herolessPlaces = new Uint16Array(this.places.length);
  }

  /** @param {number[]} counts @param {number} number @returns {Hand} */
  #describeHand(counts, number) {
    return {
      number,
      counts,
      size: sum(counts),
      weight: sum(counts.map((count, kind) => count * this.weights[kind].cup)),
      heroless: this.handOf(counts.map((count, kind) => (this.rules.dice[kind].hero ? 0 : count))),
      withOneMore: counts.map((_, drawn) => this.handOf(counts.map((n, kind) => (kind === drawn ? n + 1 : n)))),
    };
  }

  /** @param {number} number */
  pool(number) {
    return this.#pools[number] ?? this.#describePool(number);
  }

  /** @param {number} number @returns {Pool} */
  #describePool(number) {
    const lots = this.#ways.map((ways, kind) => ways[Math.floor(number / this.weights[kind].cup) % ways.length]);
    const heroless = this.poolOf(lots.map((lot, kind) => (this.rules.dice[kind].hero ? NO_DICE : lot)));
    const riskless = this.poolOf(lots.map((lot) => (lot.cup ? lot : NO_DICE)));
    const rescued = this.poolOf(lots.map((lot) => (lot.singles || lot.doubles ? { ...NO_DICE, cup: 1 } : lot)));
    const hands = this.hands.filter(({ counts }) => counts.every((count, kind) => count <= lots[kind].cup));
    this.#notePlaces(number, hands, heroless);
    this.#pools[number] = {
      number,
      lots,
      size: sum(lots.map((lot) => lot.cup)),
      hands,
      busHands: hands.filter((hand) => hand.size < HAND),
      hasHero: heroless !== riskless,
      rescueStep: rescued - number,
      atRisk: sum(lots.map((lot) => lot.singles + 2 * lot.doubles)),
      riskless,
      heroless,
    };
    return this.#pools[number];
  }

  /** @param {number} pool @param {Hand[]} hands @param {number} heroless */
  #notePlaces(pool, hands, heroless) {
    const { length } = this.hands;
    for (let place = 0; place < hands.length; place++) this.places[pool * length + hands[place].number] = place;
    if (heroless !== pool) this.pool(heroless);
    for (const hand of hands) {
      this.herolessPlaces[pool * length + hand.number] = this.places[heroless * length + hand.heroless];
    }
  }

  /** @param {Lot[]} lots */
  poolOf(lots) {
    let number = 0;
    for (let kind = 0; kind < lots.length; kind++) {
      const { cup, feet, singles, doubles } = lots[kind];
      const weights = this.weights[kind];
      number += (cup + feet) * weights.cup + singles * weights.singles + doubles * weights.doubles;
    }
    return number;
  }

  /** The hand that the feet make. @param {Lot[]} lots */
  feetOf(lots) {
    let hand = this.noFeet;
    for (let kind = 0; kind < lots.length; kind++) {
      for (let die = 0; die < lots[kind].feet; die++) hand = this.hands[hand].withOneMore[kind];
    }
    return hand;
  }

  /** @param {number[]} counts @returns {number} -1 if no hand holds those dice */
  handOf(counts) {
    return this.#handNumbers.get(counts.join()) ?? -1;
  }

  /** How an action begins, by the feet held and the dice in the cup, up to a handful.
   * @param {Action} action @param {Bus} bus */
  plans(action, bus) {
    return remembered(this.#plans, `${action} ${bus}`, () =>
      range(0, HAND + 1).map((feet) => range(0, HAND + 1).map((cup) => planFor(this.rules, action, bus, feet, cup))),
    );
  }
}
