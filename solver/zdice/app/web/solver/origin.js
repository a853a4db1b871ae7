// What a state has forgotten, worked out from the position at which the solve began: its origin.
//
// The origin's own shotguns and brain pile are known. Of the dice that have left play since, only the kinds are known,
// and each is a shotgun or a brain with the odds of its faces.

import { remembered, sum } from "../lists.js";
import { NO_DICE } from "../rules/position.js";
import { itemDie } from "../rules/ruleset.js";

/** @import {Bus, Die, Item, Plan} from "../rules/ruleset.js" */
/** @import {Lot, Position} from "../rules/position.js" */
/** @import {States} from "./states.js" */

/** @typedef {{shotguns: number, item: Item, bus: Bus}} Situation  All of a position but its dice and brains. */

// Where the bus may have been ridden, this share of the dice is taken to have been thrown with it.
const ON_THE_BUS = 0.7;

/** @param {Die} die @param {(face: Die["faces"][0]) => unknown} wanted */
function sidesThat(die, wanted) {
  return sum(die.faces.filter(wanted).map((face) => face.sides));
}

export class Origin {
  /** @type {Map<string, {step: number, weight: number}[]>} */
  #guesses = new Map();
  /** @type {Map<number, {step: number, chance: number}[]>} */
  #returns = new Map();

  /** @param {States} states @param {Position} position */
  constructor(states, position) {
    this.states = states;
    this.position = position;
    const { bus } = states.rules;
    this.tokensPerBusRoll =
      sum(bus.map((face) => face.shotguns * face.sides)) / (sum(bus.map((face) => face.sides)) || 1);
  }

  /** The dice of a kind that can still be thrown or rescued. @param {Lot} lot @param {number} kind */
  #inPlay(lot, kind) {
    const { rescuedSingle, rescuedDouble } = this.states.rules.dice[kind];
    return lot.cup + lot.feet + (rescuedSingle ? lot.singles : 0) + (rescuedDouble ? lot.doubles : 0);
  }

  /** For each kind: the dice known to be aside, and those that have left play for nobody knows where.
   * @param {Lot[]} lots @param {Item} item */
  #account(lots, item) {
    const newItem = item && !this.position.item ? itemDie(this.states.rules) : -1;
    return this.position.lots.map((was, kind) => {
      const asItem = kind === newItem ? 1 : 0;
      const lost = this.#inPlay(was, kind) - this.#inPlay(lots[kind], kind) - asItem;
      return { aside: was.aside + asItem, lost: Math.max(lost, 0) };
    });
  }

  /** How often a die leaves play without being a shotgun, in sides. @param {Die} die @param {number} onBus */
  #harmlessSides(die, onBus) {
    const discards = onBus * sidesThat(die, (face) => face.name === "feet");
    return Math.max(sidesThat(die, (face) => face.brains) + discards, 0.01); // never 0, as odds are divided by it
  }

  /** Each state that a refill may lead to, and its chance. @param {number} state @param {Situation} situation
   * @param {Plan} plan */
  refills(state, situation, plan) {
    const { states } = this;
    const account = this.#account(states.lots[state], situation.item);
    const held = states.lots[state].map(({ cup, feet }) => (plan.leftovers ? feet + cup : feet));
    const full = states.rules.dice.map((die, kind) => ({
      ...NO_DICE,
      cup: Math.max(die.count - account[kind].aside - held[kind], 0),
      feet: held[kind],
    }));
    const lost = account.map((entry) => entry.lost);
    const guesses = remembered(this.#guesses, `${lost} ${situation.shotguns} ${situation.bus}`, () =>
      this.#newShotguns(lost, situation),
    );
    const total = sum(guesses.map((guess) => guess.weight));
    const key = states.keyOf(full);
    return guesses.map(({ step, weight }) => ({ state: states.withKey[key - step], chance: weight / total }));
  }

  /** Each choice of lost dice that explains the shotguns taken since the origin: what leaving them out of the cup
   * takes from a key, and how likely it is beside the others. @param {number[]} lost @param {Situation} situation */
  #newShotguns(lost, { shotguns, bus }) {
    const wanted = shotguns - this.position.shotguns;
    const onBus = this.position.bus !== "gone" && (bus === "riding" || bus === "gone") ? ON_THE_BUS : 0;
    let guesses = [{ step: 0, worth: 0, weight: 1 }];
    for (const [kind, die] of this.states.rules.dice.entries()) {
      const faces = die.faces.filter((face) => face.shotguns);
      for (let copy = 0; copy < lost[kind]; copy++) {
        const more = guesses.flatMap(({ step, worth, weight }) =>
          faces.map((face) => ({
            step: step + this.states.weights[kind].cup,
            worth: worth + face.shotguns,
            weight: (weight * face.sides) / this.#harmlessSides(die, onBus),
          })),
        );
        guesses = merged([...guesses, ...more.filter(({ worth }) => worth <= wanted)]);
      }
    }
    // The rest are tokens from the bus, whose number is taken to follow Poisson's law. Two dice go with each bus roll.
    const meanTokens = (this.tokensPerBusRoll * onBus * Math.max(sum(lost), 2)) / 2;
    for (const guess of guesses) {
      for (let tokens = 1; tokens <= wanted - guess.worth; tokens++) guess.weight *= meanTokens / tokens;
    }
    const possible = guesses.filter(({ weight }) => weight > 0);
    return possible.length ? possible : [{ step: 0, worth: 0, weight: 1 }];
  }

  /** Each die that Run Over may send back to the cup: what that adds to the key, and the chance that the brain pile
   * has it. @param {number} state @param {Item} item */
  givenBack(state, item) {
    const { states } = this;
    const pooled = states.pooled[state];
    return remembered(this.#returns, item ? states.count + pooled : pooled, () =>
      this.#account(states.lots[pooled], item).flatMap(({ lost }, kind) => {
        const [die, weights] = [states.rules.dice[kind], states.weights[kind]];
        const asBrain = sidesThat(die, (face) => face.brains === 1) / sidesThat(die, () => true);
        const unsure = this.position.lots[kind].singles ? 1 : 1 - (1 - asBrain) ** lost;
        const chance = die.rescuedSingle ? states.lots[pooled][kind].singles : unsure;
        return chance && !(item && kind === itemDie(states.rules))
          ? { step: weights.cup - weights.singles, chance }
          : [];
      }),
    );
  }
}

/** @param {{step: number, worth: number, weight: number}[]} guesses */
function merged(guesses) {
  /** @type {Map<string, (typeof guesses)[0]>} */
  const distinct = new Map();
  for (const guess of guesses) {
    remembered(distinct, `${guess.step} ${guess.worth}`, () => ({ ...guess, weight: 0 })).weight += guess.weight;
  }
  return [...distinct.values()];
}
