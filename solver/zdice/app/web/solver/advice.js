// The advice for one position. Its next roll is played out in full, by the rules; the solved turn values what follows.

import { highest, remembered, sum } from "../lists.js";
import { outcomes } from "../rules/chance.js";
import { legalActions, planAt, prepare, runOver } from "../rules/play.js";
import { brainsOf } from "../rules/position.js";

/** @import {Action} from "../rules/ruleset.js" */
/** @import {Position} from "../rules/position.js" */
/** @import {SolvedTurn} from "./turn.js" */

/**
 * @typedef {{shotguns: number, brains: number, chance: number, worth: number}} Group  The rolls that are survived with
 *   so many new shotguns: the mean gain in brains, and the mean worth of what follows.
 * @typedef {{action: Action, value: number, bust: number, groups: Group[]}} Prospect
 * @typedef {object} Advice
 * @property {Action} best
 * @property {number} value  of the best action
 * @property {Prospect[]} prospects  one for each legal action
 * @property {number} bustWorth
 * @property {{name: string, value: number}[]} losses  when Run Over, each brain that may go; the rest of the advice
 *   is for once `giveUp` has gone
 * @property {string | null} giveUp
 */

const EQUAL = 1e-9; // actions this near in value are worth the same

/** @param {SolvedTurn} turn @param {Position} position @param {Action} action
 * @param {(later: Position) => number} worthOf @returns {Prospect} */
function prospectOf(turn, position, action, worthOf) {
  const { rules } = turn.states;
  /** @type {Map<number, Group>} */
  const groups = new Map();
  const held = brainsOf(position);
  let bust = 0;
  for (const { played, chance } of outcomes(rules, prepare(rules, position, action))) {
    if (played.ended === "bust") {
      bust += chance;
      continue;
    }
    const onward = played.losses.length ? played.losses.map((loss) => loss.left) : [played.position];
    const brains = brainsOf(onward[0]);
    const shotguns = played.position.shotguns - position.shotguns;
    const group = remembered(groups, shotguns, () => ({ shotguns, brains: 0, chance: 0, worth: 0 }));
    group.chance += chance;
    group.brains += chance * (brains - held);
    group.worth += chance * (played.ended ? turn.payoff(brains) : Math.max(...onward.map(worthOf)));
  }
  const totals = [...groups.values()].sort((one, other) => one.shotguns - other.shotguns);
  return {
    action,
    value: bust * turn.payoff(0) + sum(totals.map((group) => group.worth)),
    bust,
    groups: totals.map((group) => ({
      ...group,
      brains: group.brains / group.chance,
      worth: group.worth / group.chance,
    })),
  };
}

/** However slim the chance, going on beats stopping with nothing to show for it.
 * @param {{action: Action, value: number}[]} prospects */
export function bestOf(prospects) {
  const top = Math.max(...prospects.map((prospect) => prospect.value));
  const onward = prospects.filter(({ action }) => action !== "stop");
  if (top < EQUAL && onward.length) return highest(onward, (prospect) => prospect.value);
  return highest(prospects, (prospect) => (prospect.value >= top - EQUAL ? top : prospect.value));
}

/** @param {SolvedTurn} turn @param {Position} position @returns {Advice} */
export function advise(turn, position) {
  const { rules } = turn.states;
  /** @type {((later: Position) => number) | null} */
  let shared = null; // by the actions that need no refill
  const prospects = legalActions(rules, position).map((action) => {
    if (action === "stop") return { action, value: turn.payoff(brainsOf(position)), bust: 0, groups: [] };
    const { refill } = planAt(rules, position, action) ?? {};
    const worthOf = refill
      ? turn.outlookFrom(prepare(rules, position, action))
      : (shared ?? turn.outlookFrom(position));
    shared = refill ? null : worthOf;
    return prospectOf(turn, position, action, worthOf);
  });
  const { action: best, value } = bestOf(prospects);
  return { best, value, prospects, bustWorth: turn.payoff(0), losses: [], giveUp: null };
}

/** For a player who has just been Run Over, and has yet to give up a brain.
 * @param {SolvedTurn} turn @param {Position} riding @returns {Advice} */
export function adviseRunOver(turn, riding) {
  const { position, losses } = runOver(turn.states.rules, riding);
  if (!losses.length) return advise(turn, position);
  const options = losses.map(({ name, left }) => ({ name, advice: advise(turn, left) }));
  const top = Math.max(...options.map(({ advice }) => advice.value));
  const best = options.find(({ advice }) => advice.value >= top - EQUAL) ?? options[0];
  return {
    ...best.advice,
    giveUp: best.name,
    losses: options.map(({ name, advice }) => ({ name, value: advice.value })),
  };
}
