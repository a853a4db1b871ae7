// Where every die is, part-way through a turn. Positions are never changed in place.

import { range, repeat, sum } from "../lists.js";

/** @import {Bus, Item, Place, Rules} from "./ruleset.js" */

/**
 * @typedef {Record<Place, number>} Lot  Where the dice of one kind are: singles and doubles make up the brain pile,
 *   and shotguns and items are aside. Once the draw is made, all the dice in hand count as feet.
 * @typedef {{lots: Lot[], tokens: number, shotguns: number, item: Item, bus: Bus}} Position
 */

/** @type {Lot} */
export const NO_DICE = { cup: 0, feet: 0, singles: 0, doubles: 0, discarded: 0, aside: 0 };

/** A copy to change. The solver makes thousands for each roll, and this is several times as fast as `{ ...lot }`.
 * @param {Lot} lot @returns {Lot} */
export function copyOf({ cup, feet, singles, doubles, discarded, aside }) {
  return { cup, feet, singles, doubles, discarded, aside };
}

/** A full cup and an empty table. @param {Rules} rules @returns {Position} */
export function start(rules) {
  const lots = rules.dice.map((die) => ({ ...NO_DICE, cup: die.count }));
  return { lots, tokens: 0, shotguns: 0, item: null, bus: rules.bus.length ? "available" : null };
}

/** True before the first roll, which is compulsory. @param {Rules} rules @param {Position} position */
export function isStart(rules, { lots, tokens, shotguns, bus }) {
  const full = lots.every((lot, kind) => lot.cup === rules.dice[kind].count);
  return full && !tokens && !shotguns && (bus === null || bus === "available");
}

/** What stopping would score. @param {Position} position */
export function brainsOf({ lots, tokens }) {
  return lots.reduce((brains, lot) => brains + lot.singles + 2 * lot.doubles, tokens);
}

/** @param {Position} position @param {Place} place */
export function countIn(position, place) {
  return sum(position.lots.map((lot) => lot[place]));
}

/** The kind of each die in a place. @param {Position} position @param {Place} place */
export function diceIn(position, place) {
  return position.lots.flatMap((lot, kind) => repeat(kind, lot[place]));
}

/** Each kind that has a die in a place. @param {Position} position @param {Place} place */
export function kindsIn({ lots }, place) {
  return range(0, lots.length).filter((kind) => lots[kind][place] > 0);
}

/** @param {Position} position @param {number} kind @param {Place} from @param {Place} to @returns {Position} */
export function moveDie(position, kind, from, to) {
  const lots = [...position.lots];
  lots[kind] = copyOf(lots[kind]);
  lots[kind][from] -= 1;
  lots[kind][to] += 1;
  return { ...position, lots };
}
