// What throwing a hand does to a state of the small model. It is the same in every pool, but for a rescue.

import { remembered, sum } from "../lists.js";
import { throwsOf } from "../rules/ruleset.js";

/** @import {Company, Face, Item, Outcome} from "../rules/ruleset.js" */
/** @import {Hand, States} from "./states.js" */

/**
 * @typedef {object} Effect
 * @property {number} step  what it adds to the pool's number
 * @property {number} feet  the hand that is left
 * @property {number} gain  in brains, but for those that a rescue takes from the pile
 * @property {boolean} rescue
 * @property {number} shotguns
 * @property {Item} item
 * @property {number} change  one number for each pair of new shotguns and new item; 0 for neither
 * @property {number} chance
 */

/** @type {Item[]} */
const ITEMS = [null, "helmet", "drink"];
/** @type {Record<string, number>} */
const BRAINS = { singles: 1, doubles: 2 };

/** @param {number} shotguns @param {Item} item */
function changeOf(shotguns, item) {
  return shotguns * ITEMS.length + ITEMS.indexOf(item);
}

/** @param {Outcome} outcome */
function gainOf({ landed, tokens = 0, sign }) {
  const gain = landed.reduce((brains, [, place]) => brains + (BRAINS[place] ?? 0), tokens);
  return sign === "run-over" ? gain - 1 : gain;
}

export class Throws {
  /** @type {Map<string, Effect[]>} */
  #effects = new Map();

  /** @param {States} states */
  constructor(states) {
    this.states = states;
    const { bus, dice, outcomes } = states.rules;
    const sides = sum(bus.map((face) => face.sides));
    /** @param {(face: Face) => unknown} wanted */
    const chanceOf = (wanted) => sum(bus.filter(wanted).map((face) => face.sides / sides));
    this.chanceOfTurning = chanceOf((face) => face.turnsDice);
    this.chanceOfRunOver = chanceOf((face) => face.sign === "run-over");
    /** The faces of the bus die that have no sign. */
    this.busFaces = bus.filter((face) => !face.sign).map((face) => this.#busEffect(face, face.sides / sides));
    const diceAlone = outcomes.filter((outcome) => !outcome.tokens);
    /** The most that one step can add to the brains, or take from them. */
    this.furthest = Math.max(
      diceAlone.reduce((most, outcome) => Math.max(most, gainOf(outcome)), 1),
      sum(dice.filter((die) => die.hero).map((die) => (die.rescuedDouble ? 2 : 1))),
      ...bus.map((face) => face.brains),
    );
  }

  /** @param {Face} face @param {number} chance @returns {Effect} */
  #busEffect({ brains, shotguns }, chance) {
    const change = changeOf(shotguns, null);
    return { step: 0, feet: 0, gain: brains, rescue: false, shotguns, item: null, change, chance };
  }

  /** The distinct effects of throwing a hand. @param {Hand} hand @param {Company} company @param {Item} item */
  of(hand, company, item) {
    return remembered(this.#effects, `${hand.number} ${company} ${item === "drink"}`, () => {
      /** @type {Map<string, Effect>} */
      const distinct = new Map();
      for (const { outcome, chance } of throwsOf(this.states.rules, hand.counts, company, item)) {
        const effect = this.#effect(hand, outcome);
        const name = `${effect.step} ${effect.feet} ${effect.gain} ${effect.rescue} ${effect.change}`;
        remembered(distinct, name, () => effect).chance += chance;
      }
      return [...distinct.values()];
    });
  }

  /** @param {Hand} hand @param {Outcome} outcome @returns {Effect} */
  #effect(hand, outcome) {
    const { weights, hands, noFeet } = this.states;
    const { landed, rescue = false, shotguns = 0, item = null } = outcome;
    let [step, feet] = [0 - hand.weight, noFeet];
    for (const [kind, place] of landed) {
      step += weights[kind][place];
      if (place === "feet") feet = hands[feet].withOneMore[kind];
    }
    return { step, feet, gain: gainOf(outcome), rescue, shotguns, item, change: changeOf(shotguns, item), chance: 0 };
  }
}
