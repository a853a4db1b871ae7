// The solved game of two, which needs no estimate. It is shipped for a set's usual settings alone.

/** @import {Rules} from "../rules/ruleset.js" */
/** @import {Standing} from "../rules/standing.js" */

/** Each seat's chance to win; null if this standing is not in the solved game.
 * @param {Rules} rules @param {Standing} standing */
export function solvedChances({ settings, solvedDuel }, { scores, seat, closing, winners }) {
  const usual = Object.entries(solvedDuel.settings).every(([name, value]) => Reflect.get(settings, name) === value);
  if (!usual || scores.length !== 2 || winners.length) return null;
  const top = closing.length ? Math.max(...scores) : 0; // in a final round, only the gap matters
  const first = solvedDuel.chances[[...scores.map((score) => score - top), seat, closing.length].join()];
  return first === undefined ? null : [first, 1 - first];
}
