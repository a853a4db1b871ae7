// What a state has forgotten, worked out from the position at which the solve began: its origin.
//
// The origin's own shotguns and brain pile are known. Of the dice that have left play since, only the kinds are known,
// and each is a shotgun or a brain with the odds of its faces.

import { remembered, repeat, sum } from "../lists.js";
import { NO_DICE } from "../rules/position.js";
import { itemDie } from "../rules/ruleset.js";

/** @import {Bus, Die, Item} from "../rules/ruleset.js" */
/** @import {Lot, Position} from "../rules/position.js" */
/** @import {States} from "./states.js" */

/** @typedef {{shotguns: number, item: Item, bus: Bus}} Situation  All of a position but its dice and brains. */

// Where the bus may have been ridden, this share of the dice is taken to have been thrown with it.
const ON_THE_BUS = 0.7;

/** @param {Die} die @param {(face: Die["faces"][0]) => unknown} wanted */
function sidesThat(die, wanted) {
  return sum(die.faces.filter(wanted).map((face) => face.sides));
}

/** How often a die leaves play without being a shotgun, in sides. @param {Die} die @param {number} onBus */
function harmlessSides(die, onBus) {
  const discards = onBus * sidesThat(die, (face) => face.name === "feet");
  return Math.max(sidesThat(die, (face) => face.brains) + discards, 0.01); // never 0, as odds are divided by it
}

/** Of so many dice that have left play: how many may be shotguns, what those are worth, and the odds against none.
 * @param {Die} die @param {number} lost @param {number} onBus */
function shotgunsAmong(die, lost, onBus) {
  let ways = [{ dice: 0, worth: 0, weight: 1 }];
  for (let copy = 0; copy < lost; copy++) {
    const longer = new Map(ways.map((way) => [`${way.dice} ${way.worth}`, { ...way }]));
    for (const way of ways) {
      for (const face of die.faces.filter(({ shotguns }) => shotguns)) {
        const [dice, worth] = [way.dice + 1, way.worth + face.shotguns];
        const odds = face.sides / harmlessSides(die, onBus);
        remembered(longer, `${dice} ${worth}`, () => ({ dice, worth, weight: 0 })).weight += way.weight * odds;
      }
    }
    ways = [...longer.values()];
  }
  return ways;
}

export class Origin {
  /** @type {Map<string, ReturnType<typeof shotgunsAmong>>} */
  #ways = new Map();
  /** @type {Map<string, {pool: number, chance: number}[]>} */
  #refills = new Map();
  /** @type {({step: number, chance: number}[] | null)[]} */
  #returns;
  /** Each kind's chance to show one brain. @type {number[]} */
  #singleChances;

  /** @param {States} states @param {Position} position */
  constructor(states, position) {
    this.states = states;
    this.position = position;
    this.#returns = repeat(null, 2 * states.poolCount);
    const { bus, dice } = states.rules;
    this.#singleChances = dice.map((die) => sidesThat(die, (face) => face.brains === 1) / sidesThat(die, () => true));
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

  /** Each pool that a refill may lead to, and its chance. @param {number} pool @param {Situation} situation */
  refills(pool, { shotguns, item, bus }) {
    const ridden = this.position.bus !== "gone" && (bus === "riding" || bus === "gone");
    return remembered(this.#refills, `${pool} ${shotguns} ${Boolean(item)} ${ridden}`, () => {
      const { states } = this;
      const account = this.#account(states.pool(pool).lots, item);
      const full = states.poolOf(
        states.rules.dice.map((die, kind) => ({ ...NO_DICE, cup: die.count - account[kind].aside })),
      );
      const lost = account.map((entry) => entry.lost);
      const guesses = this.#newShotguns(lost, shotguns - this.position.shotguns, ridden ? ON_THE_BUS : 0);
      const total = sum(guesses.map((guess) => guess.weight));
      return guesses.map(({ step, weight }) => ({ pool: full - step, chance: weight / total }));
    });
  }

  /** Each choice of lost dice that explains the shotguns taken since the origin: what leaving them out of the cup
   * takes from a pool's number, and how likely it is beside the others.
   * @param {number[]} lost @param {number} wanted  shotguns @param {number} onBus */
  #newShotguns(lost, wanted, onBus) {
    let guesses = [{ step: 0, worth: 0, weight: 1 }];
    for (const [kind, die] of this.states.rules.dice.entries()) {
      const ways = remembered(this.#ways, `${kind} ${lost[kind]} ${onBus}`, () =>
        shotgunsAmong(die, lost[kind], onBus),
      );
      const longer = [];
      for (const { step, worth, weight } of guesses) {
        for (const way of ways) {
          if (worth + way.worth > wanted) continue;
          const more = way.dice * this.states.weights[kind].cup;
          longer.push({ step: step + more, worth: worth + way.worth, weight: weight * way.weight });
        }
      }
      guesses = longer;
    }
    // The rest are tokens from the bus, whose number is taken to follow Poisson's law. Two dice go with each bus roll.
    const meanTokens = (this.tokensPerBusRoll * onBus * Math.max(sum(lost), 2)) / 2;
    for (const guess of guesses) {
      for (let tokens = 1; tokens <= wanted - guess.worth; tokens++) guess.weight *= meanTokens / tokens;
    }
    const possible = guesses.filter(({ weight }) => weight > 0);
    return possible.length ? possible : [{ step: 0, worth: 0, weight: 1 }];
  }

  /** Each die that Run Over may send back to the cup: what that adds to the pool's number, and the chance that the
   * brain pile has it. @param {number} pool @param {Item} item */
  givenBack(pool, item) {
    const place = item ? this.states.poolCount + pool : pool;
    this.#returns[place] ??= this.#listReturns(this.states.pool(pool).lots, item);
    return this.#returns[place];
  }

  /** @param {Lot[]} lots @param {Item} item */
  #listReturns(lots, item) {
    const { rules, weights } = this.states;
    const itemKind = item ? itemDie(rules) : -1;
    return this.#account(lots, item)
      .map(({ lost }, kind) => {
        const unsure = this.position.lots[kind].singles ? 1 : 1 - (1 - this.#singleChances[kind]) ** lost;
        const chance = rules.dice[kind].rescuedSingle ? lots[kind].singles : unsure;
        return { step: weights[kind].cup - weights[kind].singles, chance: kind === itemKind ? 0 : chance };
      })
      .filter(({ chance }) => chance > 0);
  }
}
