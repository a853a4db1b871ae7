// One move. The rule set's data says how an action begins and what a roll does; this moves the dice to match.
//
// A roll is a list of three keys, one for each die: "0:brain" for a die of kind 0, "bus:run-over" for the bus die.

import { brainsOf, copyOf, countIn, isStart, kindsIn, moveDie, NO_DICE } from "./position.js";
import { deadly, handSize, outcomeOf, planFor } from "./ruleset.js";

/** @import {Action, Outcome, Rules} from "./ruleset.js" */
/** @import {Lot, Position} from "./position.js" */

/**
 * @typedef {{name: string, kind: number | null, double: boolean, left: Position}} Loss  A brain that may be given
 *   up when Run Over, and the position left. A token has no kind.
 * @typedef {object} Played
 * @property {Position} position  if there are several `losses`, the brain is yet to be given up
 * @property {"stop" | "sign" | "bust" | null} ended  null while the turn goes on
 * @property {Loss[]} losses  when Run Over, each brain that may go; an only one has gone already
 */

/** @param {string} key @returns {{kind: number | null, face: string}} with no kind for the bus die */
export function readKey(key) {
  const [die, face] = key.split(":");
  return { kind: die === "bus" ? null : Number(die), face };
}

/** @param {number | null} kind @param {string} face */
export function writeKey(kind, face) {
  return `${kind ?? "bus"}:${face}`;
}

/** The action that a roll shows to have been taken. @param {string[]} roll @returns {Action} */
export function actionOf(roll) {
  return roll.some((key) => readKey(key).kind === null) ? "bus" : "roll";
}

/** @param {Rules} rules @param {Position} position @param {Action} action */
export function planAt(rules, position, action) {
  return planFor(rules, action, position.bus, countIn(position, "feet"), countIn(position, "cup"));
}

/** In the order preferred when they are worth the same. @param {Rules} rules @param {Position} position
 * @returns {Action[]} */
export function legalActions(rules, position) {
  if (isStart(rules, position)) return ["roll"];
  return ["stop", .../** @type {const} */ (["roll", "bus"]).filter((action) => planAt(rules, position, action))];
}

/** The position once a legal roll or bus ride is picked, before the draw.
 * @param {Rules} rules @param {Position} position @param {Action} action @returns {Position} */
export function prepare(rules, position, action) {
  const plan = planAt(rules, position, action);
  if (!plan) throw new Error(`${action} is illegal here`);
  let { lots, tokens } = position;
  if (plan.discard) lots = lots.map((lot) => ({ ...lot, feet: 0, discarded: lot.discarded + lot.feet }));
  if (plan.leftovers) lots = lots.map((lot) => ({ ...lot, cup: 0, feet: lot.feet + lot.cup }));
  if (plan.refill) [lots, tokens] = [lots.map(refilled), brainsOf(position)];
  return { ...position, lots, tokens, bus: plan.bus };
}

/** @param {Lot} lot */
function refilled({ cup, feet, singles, doubles, discarded, aside }) {
  return { ...NO_DICE, cup: cup + singles + doubles + discarded, feet, aside };
}

/** The position with these dice in hand, if they can be all or part of a hand drawn from here; null if not.
 * @param {Position} ready @param {number[]} kinds */
export function pickUp(ready, kinds) {
  let hand = ready;
  for (const [kind, lot] of ready.lots.entries()) {
    const drawn = kinds.filter((rolled) => rolled === kind).length - lot.feet;
    if (drawn > lot.cup) return null;
    for (let die = 0; die < drawn; die++) hand = moveDie(hand, kind, "cup", "feet");
  }
  return countIn(hand, "feet") <= handSize(ready.bus) ? hand : null;
}

/** The position once the dice in hand have landed. @param {Rules} rules @param {Position} hand
 * @param {Outcome} outcome @returns {Position} */
export function land(rules, hand, outcome) {
  const lots = hand.lots.map(copyOf);
  for (const lot of lots) lot.feet = 0;
  if (outcome.rescue) {
    for (const [kind, lot] of lots.entries()) {
      if (rules.dice[kind].rescuedSingle) [lot.cup, lot.singles] = [lot.cup + lot.singles, 0];
      if (rules.dice[kind].rescuedDouble) [lot.cup, lot.doubles] = [lot.cup + lot.doubles, 0];
    }
  }
  for (const [kind, place] of outcome.landed) lots[kind][place] += 1;
  const [tokens, shotguns] = [hand.tokens + (outcome.tokens ?? 0), hand.shotguns + (outcome.shotguns ?? 0)];
  return { lots, tokens, shotguns, item: hand.item ?? outcome.item ?? null, bus: hand.bus };
}

/** A move from the moment that the dice land. Death comes first, then Stop, then Run Over.
 * @param {Rules} rules @param {Position} hand @param {Outcome} outcome @returns {Played} */
export function finish(rules, hand, outcome) {
  const position = land(rules, hand, outcome);
  if (position.shotguns >= deadly(rules, position.item)) return { position, ended: "bust", losses: [] };
  if (outcome.sign === "stop") return { position, ended: "sign", losses: [] };
  return outcome.sign === "run-over" ? runOver(rules, position) : { position, ended: null, losses: [] };
}

/** @param {Rules} rules @param {Position} riding @returns {Played} */
export function runOver(rules, riding) {
  /** @type {Position} */
  const gone = { ...riding, bus: "gone" };
  /** @param {number} kind @param {boolean} double @returns {Loss} */
  const giveBack = (kind, double) => {
    const { name, ownBrain } = rules.dice[kind];
    const left = double
      ? { ...moveDie(gone, kind, "doubles", "cup"), tokens: gone.tokens + 1 }
      : moveDie(gone, kind, "singles", "cup");
    return { name: double && ownBrain === "brain" ? `${name}-double` : name, kind, double, left };
  };
  let losses = kindsIn(gone, "singles").map((kind) => giveBack(kind, false));
  if (gone.tokens)
    losses.unshift({ name: "token", kind: null, double: false, left: { ...gone, tokens: gone.tokens - 1 } });
  if (!losses.length) losses = kindsIn(gone, "doubles").map((kind) => giveBack(kind, true));
  return { position: losses.length > 1 ? riding : (losses[0]?.left ?? gone), ended: null, losses };
}

/** Roll from a position. `rescued` holds the kind of each hero who went back in the cup.
 * @param {Rules} rules @param {Position} position @param {string[]} roll
 * @returns {Played & {rescued: number[]}} */
export function play(rules, position, roll) {
  const kinds = roll.flatMap((key) => readKey(key).kind ?? []);
  const hand = pickUp(prepare(rules, position, actionOf(roll)), kinds);
  const outcome = outcomeOf(rules, roll, position.item);
  if (!hand || !outcome) throw new Error(`${roll} cannot be rolled here`);
  const rescued = land(rules, hand, outcome).lots.flatMap((lot, kind) => (lot.cup > hand.lots[kind].cup ? kind : []));
  return { ...finish(rules, hand, outcome), rescued };
}

/** The keys that can come next in a roll of which `tapped` are known, under any of these actions.
 * @param {Rules} rules @param {Position} position @param {Action[]} actions @param {string[]} tapped */
export function possibleKeys(rules, position, actions, tapped) {
  const kinds = tapped.flatMap((key) => readKey(key).kind ?? []);
  const onBus = actionOf(tapped) === "bus";
  /** @type {Set<string>} */
  const keys = new Set();
  for (const action of actions) {
    if (action === "stop" || (onBus && action === "roll")) continue;
    const ready = prepare(rules, position, action);
    if (!pickUp(ready, kinds)) continue;
    for (const [kind, die] of rules.dice.entries()) {
      if (pickUp(ready, [...kinds, kind])) for (const face of die.faces) keys.add(writeKey(kind, face.name));
    }
    if (action === "bus" && !onBus) for (const face of rules.bus) keys.add(writeKey(null, face.name));
  }
  return keys;
}
