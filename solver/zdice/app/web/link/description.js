// From what a link says is on the table to a position, refusing what `zdice ask` refuses.

import { sum } from "../lists.js";
import { countIn, isStart } from "../rules/position.js";
import { deadly, handSize, hasFace, hasSign, itemDie, itemsOf, Refusal } from "../rules/ruleset.js";
import { quoted, readDice, squeezed, tooMany } from "./notation.js";

/** @import {Bus, Die, Item, Rules} from "../rules/ruleset.js" */
/** @import {Position} from "../rules/position.js" */
/** @import {NamedDie} from "./notation.js" */

/**
 * @typedef {"brains" | "shotguns" | "feet" | "discarded" | "cup"} Part
 * @typedef {NamedDie[] | number | null} Said  The dice by name, a bare count, or nothing.
 * @typedef {Record<Part, Said> & {brainTokens: number | null, shotgunTokens: number | null, item: Item, bus: Bus,
 *   runOver: boolean}} Description  It need not settle where every die is.
 */

/** @type {Part[]} */
export const PARTS = ["brains", "shotguns", "feet", "discarded", "cup"];

/** As a table is on the way to any position, while it is being set up. */
export class TooFewDice extends Refusal {}

/** @param {URLSearchParams} options @param {string} name */
export function wholeNumber(options, name) {
  const text = options.get(name);
  if (text === null) return null;
  if (!/^\s*\d{1,15}\s*$/.test(text))
    throw new Refusal(`${name} must be a whole number from 0 up, not ${quoted(text)}`);
  return Number(text);
}

/** Whether a die can lie in the brain pile at this worth. @param {Rules} rules @param {Die} die @param {boolean} double */
export function canBeBrain(rules, die, double) {
  const face = double ? "double-brain" : "brain";
  const turned = (die.drink && itemsOf(rules).includes("drink")) || hasSign(rules, "dead-end");
  return hasFace(die, face) || (die.ownBrain === face && turned);
}

/** One part of the table. A die with only a double face there is a double, whether or not that is said.
 * @param {Rules} rules @param {URLSearchParams} options @param {Part} part @returns {Said} */
export function readPart(rules, options, part) {
  const text = options.get(part);
  if (text === null) return null;
  if (/^\s*-?\d+\s*$/.test(text)) return wholeNumber(options, part);
  return readDice(rules, text).map(({ kind, double: said }) => {
    const die = rules.dice[kind];
    let [double, possible] = [said, !said];
    if (part === "brains") {
      double ||= die.ownBrain === "double-brain";
      possible = canBeBrain(rules, die, double);
    } else if (part === "shotguns") {
      double ||= !hasFace(die, "shotgun");
      possible = hasFace(die, double ? "double-shotgun" : "shotgun");
    }
    if (!possible) throw new Refusal(`a ${die.name} die cannot be among the ${part}${said ? " as a double" : ""}`);
    return { kind, double };
  });
}

/** How many dice of a kind were named, counting only doubles or only singles if asked.
 * @param {Said} said @param {number} kind @param {boolean} [double] */
export function named(said, kind, double) {
  if (!Array.isArray(said)) return 0;
  return said.filter((die) => die.kind === kind && (double === undefined || die.double === double)).length;
}

/** @param {Description} said */
export function isBare(said) {
  return PARTS.some((part) => typeof said[part] === "number");
}

/** @param {Description} said */
export function shotgunTotal({ shotguns, shotgunTokens }) {
  if (typeof shotguns === "number") return shotguns;
  return sum((shotguns ?? []).map((die) => (die.double ? 2 : 1))) + (shotgunTokens ?? 0);
}

/** 1 for the die that is out as the item, and 0 for the rest. @param {Rules} rules @param {Item} item @param {number} kind */
export function asItem(rules, item, kind) {
  return item && kind === itemDie(rules) ? 1 : 0;
}

/** @param {Rules} rules @param {URLSearchParams} options @returns {Bus} */
function readBus(rules, options) {
  const said = options.get("bus")?.toLowerCase();
  const needsBus = said || options.has("run-over") || Number(options.get("shotgun-tokens"));
  if (!rules.bus.length) {
    if (!needsBus && ["", "0"].includes(options.get("discarded") ?? "")) return null;
    throw new Refusal(`${rules.name} has no bus, so no discards or shotgun tokens either`);
  }
  const bus = /** @type {const} */ (["available", "riding", "gone"]).find((one) => one === (said ?? "available"));
  if (!bus) throw new Refusal(`the bus is available, riding or gone, not ${quoted(said ?? "")}`);
  if (!options.has("run-over")) return bus;
  if (!hasSign(rules, "run-over")) throw new Refusal(`the bus of ${rules.name} has no Run Over face`);
  return "riding";
}

/** Read each part, and check all that can be checked without knowing every colour.
 * @param {Rules} rules @param {URLSearchParams} options @returns {Description} */
export function describe(rules, options) {
  const saidItem = options.get("item");
  const item = itemsOf(rules).find((one) => one === squeezed(saidItem ?? "")) ?? null;
  if (saidItem !== null && !item) throw new Refusal(`no die in ${rules.name} gives the item ${quoted(saidItem)}`);
  const bus = readBus(rules, options);
  const [brains, shotguns, feet, discarded, cup] = PARTS.map((part) => readPart(rules, options, part));
  const [brainTokens, shotgunTokens] = [wholeNumber(options, "brain-tokens"), wholeNumber(options, "shotgun-tokens")];
  const said = { brains, shotguns, feet, discarded, cup, brainTokens, shotgunTokens, item, bus };
  return checked(rules, { ...said, runOver: options.has("run-over") });
}

/** @param {Said} said */
function sizeOf(said) {
  return typeof said === "number" ? said : (said?.length ?? 0);
}

/** @param {Rules} rules @param {Description} said */
function checked(rules, said) {
  for (const [kind, die] of rules.dice.entries()) {
    const count = sum(PARTS.map((part) => named(said[part], kind))) + asItem(rules, said.item, kind);
    if (count > die.count) throw tooMany(rules, kind, count);
    if (named(said.feet, kind) && !drinkAllowsFeet(rules, said, kind)) {
      throw new Refusal(`with the drink, ${die.name} feet are brains`);
    }
  }
  if (sizeOf(said.feet) > handSize(said.bus)) {
    throw new Refusal(`${sizeOf(said.feet)} feet cannot be: the last roll had ${handSize(said.bus)} dice from the cup`);
  }
  if (shotgunTotal(said) >= deadly(rules, said.item)) {
    throw new Refusal(`with ${shotgunTotal(said)} shotguns the turn is already bust`);
  }
  if (said.bus === "available" && (sizeOf(said.discarded) || said.shotgunTokens)) {
    throw new Refusal("discards and shotgun tokens come only from the bus, so it must be riding or gone");
  }
  if (said.shotgunTokens && !rules.bus.some((face) => face.shotguns)) {
    throw new Refusal(`the bus of ${rules.name} gives no shotgun tokens`);
  }
  return said;
}

/** @param {Rules} rules @param {Bus} bus */
function mayHaveYielded(rules, bus) {
  return bus === "riding" && hasSign(rules, "yield");
}

/** @param {Rules} rules @param {Description} said @param {number} kind */
export function drinkAllowsFeet(rules, { item, bus, runOver }, kind) {
  return item !== "drink" || !rules.dice[kind].drink || (mayHaveYielded(rules, bus) && !runOver);
}

/** Whether as many dice lie on the table as the last roll must have left. @param {Rules} rules @param {Position} position */
export function followsARoll(rules, position) {
  const { lots, item, bus } = position;
  const heroes = lots.flatMap((lot, kind) =>
    rules.dice[kind].hero ? { ...lot, held: asItem(rules, item, kind) } : [],
  );
  const rescuer = heroes.some((lot) => lot.aside > lot.held || (lot.feet && mayHaveYielded(rules, bus)));
  const rescued = rescuer ? sum(heroes.map((lot) => lot.cup)) : 0;
  const fewest = bus === "gone" && hasSign(rules, "run-over") ? 1 : Math.max(handSize(bus) - rescued, 1);
  return sum(lots.map((lot) => lot.feet + lot.singles + lot.doubles + lot.aside)) >= fewest;
}

/** The one position that a description with no bare counts names. @param {Rules} rules @param {Description} said */
export function settle(rules, said) {
  const lots = rules.dice.map((die, kind) => {
    const lot = {
      feet: named(said.feet, kind),
      singles: named(said.brains, kind, false),
      doubles: named(said.brains, kind, true),
      discarded: named(said.discarded, kind),
      aside: named(said.shotguns, kind) + asItem(rules, said.item, kind),
    };
    const left = die.count - sum(Object.values(lot));
    const cup = said.cup === null ? left : named(said.cup, kind);
    if (cup === left) return { cup, ...lot };
    if (said.brains !== null) throw new Refusal(`the dice named leave ${left} ${die.name} in the cup, not ${cup}`);
    if (hasFace(die, "brain") && hasFace(die, "double-brain")) {
      throw new Refusal(`${die.name} may be worth one brain or two, so name the brains`);
    }
    return { cup, ...lot, [die.ownBrain === "brain" ? "singles" : "doubles"]: left - cup }; // the cup stands in for them
  });
  const position = {
    lots,
    tokens: said.brainTokens ?? 0,
    shotguns: shotgunTotal(said),
    item: said.item,
    bus: said.bus,
  };
  if (followsARoll(rules, position) || isStart(rules, position)) return position;
  const missing = countIn(position, "feet") < handSize(said.bus) ? "feet, brains or shotguns" : "brains or shotguns";
  throw new TooFewDice(`the last roll must have left more dice on the table: add the missing ${missing}`);
}
