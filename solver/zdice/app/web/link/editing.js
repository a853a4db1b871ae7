// Changing a link's options without losing what they say.

import { repeat } from "../lists.js";
import { itemsOf, Refusal } from "../rules/ruleset.js";
import { describe, isBare, PARTS, readPart, settle } from "./description.js";
import { writeDice } from "./notation.js";

/** @import {Rules} from "../rules/ruleset.js" */
/** @import {Part} from "./description.js" */

/** The options that say nothing of the dice. */
export const OF_THE_GAME = ["rules", "set", "need", "scores", "seat"];

/** Null for what is refused, of which the answer on the screen gives the reason. @template T @param {() => T} read */
function unlessRefused(read) {
  try {
    return read();
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}

/** The dice that a part names; none if it is a bare count, or cannot be read.
 * @param {Rules} rules @param {URLSearchParams} options @param {Part} part */
export function diceOf(rules, options, part) {
  const said = unlessRefused(() => readPart(rules, options, part));
  return Array.isArray(said) ? said : [];
}

/** The cup may stand in for the brains. Name those in its place, so that dice can be added and taken off.
 * @param {Rules} rules @param {URLSearchParams} options */
export function withoutCup(rules, options) {
  const said = options.has("cup") ? unlessRefused(() => describe(rules, options)) : null;
  const position = said && !isBare(said) ? unlessRefused(() => settle(rules, said)) : null;
  if (!position) return;
  const brains = position.lots.flatMap(({ singles, doubles }, kind) => [
    ...repeat({ kind, double: false }, singles),
    ...repeat({ kind, double: true }, doubles),
  ]);
  options.delete("cup");
  if (brains.length) options.set("brains", writeDice(rules, brains));
}

/** The same question of another set, less whatever that set lacks.
 * @param {Rules} from @param {Rules} to @param {URLSearchParams} options */
export function carriedOver(from, to, options) {
  const kept = new URLSearchParams(options);
  for (const part of PARTS.filter((one) => diceOf(from, options, one).length)) {
    const dice = diceOf(from, options, part).map(({ kind, double }) => ({
      kind: to.dice.findIndex(({ name }) => name === from.dice[kind].name),
      double,
    }));
    const shared = dice.filter(({ kind }) => kind >= 0);
    if (shared.length) kept.set(part, writeDice(to, shared));
    else kept.delete(part);
  }
  if (!itemsOf(to).length) kept.delete("item");
  for (const name of to.bus.length ? [] : ["bus", "run-over", "discarded", "shotgun-tokens"]) kept.delete(name);
  return kept;
}
