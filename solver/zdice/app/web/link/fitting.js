// Every position that fits a description with bare counts, such as "3 brains and 1 shotgun".

import { range, sum } from "../lists.js";
import { brainsOf, countIn, start } from "../rules/position.js";
import { handSize, Refusal } from "../rules/ruleset.js";
import { asItem, canBeBrain, drinkAllowsFeet, followsARoll, named, PARTS, shotgunTotal } from "./description.js";

/** @import {Rules} from "../rules/ruleset.js" */
/** @import {Lot, Position} from "../rules/position.js" */
/** @import {Description, Said} from "./description.js" */

/** @typedef {Lot & {fewestShotguns: number, mostShotguns: number}} FittingLot */

/** @param {Rules} rules @param {Description} said @param {number} kind @returns {FittingLot[]} */
function fittingLots(rules, said, kind) {
  const die = rules.dice[kind];
  /** The counts that a part allows. @param {Said} part @param {boolean} possible @param {boolean} [double] */
  const counts = (part, possible, double) =>
    typeof part === "number" ? range(0, possible ? die.count + 1 : 1) : [named(part, kind, double)];
  const brains = said.brains === null && said.cup !== null ? 0 : said.brains;
  const worths = die.faces.flatMap((face) => face.shotguns || []);
  const choices = {
    feet: counts(said.feet ?? 0, drinkAllowsFeet(rules, said, kind)),
    singles: counts(brains, canBeBrain(rules, die, false), false),
    doubles: counts(brains, canBeBrain(rules, die, true), true),
    discarded: counts(said.discarded, said.bus === "riding" || said.bus === "gone"),
    aside: counts(said.shotguns, worths.length > 0).map((shot) => shot + asItem(rules, said.item, kind)),
  };
  /** @type {Lot[]} */
  let lots = [start(rules).lots[kind]];
  for (const [place, allowed] of Object.entries(choices)) {
    lots = lots.flatMap((lot) =>
      allowed.filter((n) => n <= lot.cup).map((n) => ({ ...lot, cup: lot.cup - n, [place]: n })),
    );
  }
  return lots
    .filter((lot) => !Array.isArray(said.cup) || lot.cup === named(said.cup, kind))
    .map((lot) => {
      const shot = lot.aside - asItem(rules, said.item, kind);
      return { ...lot, fewestShotguns: shot * Math.min(...worths, 2), mostShotguns: shot * Math.max(...worths, 0) };
    });
}

/** @param {Description} said @param {FittingLot[]} lots */
function shotgunsFit(said, lots) {
  if (typeof said.shotguns !== "number") return true;
  const most = sum(lots.map((lot) => lot.mostShotguns));
  if (said.bus === null || said.bus === "available") return said.shotguns <= most;
  if (said.shotgunTokens === null) return true;
  const onDice = said.shotguns - said.shotgunTokens;
  return sum(lots.map((lot) => lot.fewestShotguns)) <= onDice && onDice <= most;
}

/** @param {Rules} rules @param {Description} said @returns {Position[]} */
export function fittingPositions(rules, said) {
  const { item, bus } = said;
  const shotguns = shotgunTotal(said);
  const mostBrains = typeof said.brains === "number" ? said.brains : Infinity;
  const mostFeet = typeof said.feet === "number" ? said.feet : handSize(bus);
  const mostDiscards = typeof said.discarded === "number" ? said.discarded : Infinity;
  /** @param {FittingLot[]} lots */
  const withinBounds = (lots) =>
    sum(lots.map((lot) => lot.feet)) <= mostFeet &&
    sum(lots.map((lot) => lot.discarded)) <= mostDiscards &&
    sum(lots.map((lot) => lot.singles + 2 * lot.doubles)) <= mostBrains &&
    sum(lots.map((lot) => lot.fewestShotguns)) <= shotguns;
  /** @type {FittingLot[][]} */
  let found = [[]];
  for (const kind of rules.dice.keys()) {
    const next = fittingLots(rules, said, kind);
    found = found.flatMap((lots) => next.map((lot) => [...lots, lot]).filter(withinBounds));
  }
  const positions = found.flatMap((lots) => {
    const position = { lots, tokens: 0, shotguns, item, bus };
    position.tokens = typeof said.brains === "number" ? said.brains - brainsOf(position) : (said.brainTokens ?? 0);
    const countsFit = /** @type {const} */ (["feet", "discarded", "cup"]).every(
      (place) => typeof said[place] !== "number" || said[place] === countIn(position, place),
    );
    const fits = countsFit && position.tokens === (said.brainTokens ?? position.tokens) && shotgunsFit(said, lots);
    return fits && followsARoll(rules, position) ? position : [];
  });
  if (positions.length) return positions;
  const parts = [...PARTS.map((part) => said[part]), said.brainTokens, said.shotgunTokens, item];
  if (parts.some((part) => (Array.isArray(part) ? part.length : part)) || bus !== start(rules).bus) {
    throw new Refusal("no position fits those counts; the last roll must have left its dice on the table");
  }
  return [start(rules)];
}
