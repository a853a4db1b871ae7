// A rule set: the document that zdice/app/rule_data.py generates, and the settings that a table may change.

/**
 * @typedef {"stop" | "roll" | "bus"} Action
 * @typedef {"available" | "riding" | "gone" | null} Bus  null in a set without the bus
 * @typedef {"helmet" | "drink" | null} Item
 * @typedef {"cup" | "feet" | "singles" | "doubles" | "discarded" | "aside"} Place
 * @typedef {{name: string, sides: number, brains: number, shotguns: number, sign?: string | null,
 *   turnsDice?: boolean}} Face  Yield and Dead End turn the other dice.
 * @typedef {"alone" | "bus" | "turning"} Company  What a hand is thrown with; "turning" is a bus die that is known to
 *   show a face that turns the other dice.
 *
 * @typedef {object} Die  One kind of die. A "kind" is its place in the rule set's list.
 * @property {string} name
 * @property {number} count
 * @property {string[]} words  each name that it goes by
 * @property {Face[]} faces
 * @property {boolean} hero
 * @property {boolean} drink  with the drink, its feet are brains
 * @property {string} ownBrain  the face that its feet turn into
 * @property {boolean} rescuedSingle  a rescue takes it from the brain pile when it is worth one
 * @property {boolean} rescuedDouble  and when it is worth two
 *
 * @typedef {{discard: boolean, leftovers: boolean, refill: boolean, bus: Bus}} Plan  What comes before the draw.
 * @typedef {{landed: [number, Place][], rescue?: boolean, shotguns?: number, tokens?: number, item?: Item,
 *   sign?: "stop" | "run-over"}} Outcome  What a roll does, whatever was on the table before.
 * @typedef {{target: number, ending: string, tiebreak: string, refill: string, leave_bus: string}} Settings
 *
 * @typedef {object} Rules
 * @property {string} name
 * @property {string} title
 * @property {Record<string, string>} fingerprints  of all that affects a turn, by the refill
 * @property {number} shotguns  so many are a bust
 * @property {Settings} settings
 * @property {Settings} namedSettings  those that the name stands for
 * @property {string[]} changes  any other ways in which it differs from the set of that name
 * @property {Die[]} dice
 * @property {Face[]} bus
 * @property {Record<string, Record<string, Plan>>} plans
 * @property {Outcome[]} outcomes
 * @property {Record<string, number>} results  each roll's outcome
 * @property {Record<string, [number, number][]>} throws  each hand's outcomes, and in how many ways each comes up
 * @property {Record<string, Record<string, string>>} gameFingerprints
 * @property {number[][]} menu  see estimate/menu.js
 * @property {{settings: Settings, chances: Record<string, number>}} solvedDuel  see estimate/solved.js
 */

export const HAND = 3; // dice in a roll, the bus die included
export const HIGHEST_TARGET = 50;

/** Something that the rules do not allow, or that cannot be read. Its message is for the player. */
export class Refusal extends Error {}

/** @param {Rules} rules @param {Partial<Settings>} changes @returns {Rules} */
export function withSettings(rules, changes) {
  const settings = { ...rules.settings, ...changes };
  const changed = { ...rules, settings };
  if (!plansOf(changed) || !gameFingerprintsOf(changed)) {
    const said = Object.entries(changes).map(([name, value]) => `${name}=${value}`);
    throw new Refusal(`${rules.name} cannot be played with ${said.join(", ")}`);
  }
  return changed;
}

/** @param {Rules} rules */
function plansOf({ plans, settings }) {
  return plans[`${settings.refill} ${settings.leave_bus}`];
}

/** What a log names its rules by, for each refill. @param {Rules} rules */
export function gameFingerprintsOf({ gameFingerprints, settings }) {
  return gameFingerprints[`${settings.target} ${settings.ending} ${settings.tiebreak}`];
}

/** How an action begins with so many feet held and dice in the cup; undefined if it is illegal.
 * @param {Rules} rules @param {Action} action @param {Bus} bus @param {number} feet @param {number} cup
 * @returns {Plan | undefined} */
export function planFor(rules, action, bus, feet, cup) {
  return plansOf(rules)[`${action} ${bus} ${feet} ${Math.min(cup, HAND)}`];
}

/** @param {(string | number)[]} parts @param {Item} item */
function keyOf(parts, item) {
  return (item === "drink" ? [...parts, "drink"] : parts).join();
}

/** @param {Rules} rules @param {string[]} roll  see play.js @param {Item} item */
export function outcomeOf(rules, roll, item) {
  return rules.outcomes[rules.results[keyOf([...roll].sort(), item)]];
}

/** Each outcome of throwing a hand, with its chance.
 * @param {Rules} rules @param {number[]} hand  how many dice of each kind @param {Company} company
 * @param {Item} item */
export function throwsOf(rules, hand, company, item) {
  const thrown = rules.throws[keyOf([...hand, company], item)];
  const total = thrown.reduce((all, [, ways]) => all + ways, 0);
  return thrown.map(([outcome, ways]) => ({ outcome: rules.outcomes[outcome], chance: ways / total }));
}

/** Dice from the cup in a roll: the bus die takes the place of one. @param {Bus} bus */
export function handSize(bus) {
  return bus === "riding" ? HAND - 1 : HAND;
}

/** How many shotguns end the turn. @param {Rules} rules @param {Item} item */
export function deadly(rules, item) {
  return item === "helmet" ? rules.shotguns + 1 : rules.shotguns;
}

/** @param {Die} die @param {...string} faces */
export function hasFace(die, ...faces) {
  return die.faces.some((face) => faces.includes(face.name));
}

/** @param {Rules} rules @param {string} sign */
export function hasSign(rules, sign) {
  return rules.bus.some((face) => face.sign === sign);
}

/** The kind of die that carries the helmet and the drink; -1 if none does. @param {Rules} rules */
export function itemDie(rules) {
  return rules.dice.findIndex((die) => hasFace(die, "helmet", "drink"));
}

/** @param {Rules} rules @returns {Item[]} */
export function itemsOf(rules) {
  return /** @type {const} */ (["helmet", "drink"]).filter((item) => rules.dice.some((die) => hasFace(die, item)));
}
