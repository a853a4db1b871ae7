// A game is its list of moves. Playing them through gives a moment before the first and after each.

import { actionOf, legalActions, play, possibleKeys } from "../rules/play.js";
import { brainsOf, isStart, start } from "../rules/position.js";
import { HAND, Refusal } from "../rules/ruleset.js";
import { afterTurn, standingFrom, standingOf } from "../rules/standing.js";

/** @import {Action, Rules} from "../rules/ruleset.js" */
/** @import {Loss} from "../rules/play.js" */
/** @import {Position} from "../rules/position.js" */
/** @import {Standing} from "../rules/standing.js" */
/** @import {Table} from "../rules/table.js" */

/**
 * @typedef {{type: "die", key: string}
 *   | {type: "pick", action: Action}
 *   | {type: "loss", name: string}
 *   | {type: "total", score: number}
 *   | {type: "scores", scores: number[], seat: number}
 *   | {type: "table", seats: number[], standing: Standing}} Move
 *   One tap: a die of a roll; an action, which need be picked only if it is a stop; the brain given up when Run Over;
 *   a whole turn by its total, 0 for a bust; the scores at which a game is joined, which tell the round; or the table
 *   after a change to its players, its scores or whose turn it is.
 *
 * @typedef {object} Moment
 * @property {number[]} seats  each one's player
 * @property {Standing} standing
 * @property {Position} position
 * @property {Action | null} picked
 * @property {string[]} tapped  the dice known so far of the roll being entered
 * @property {Loss[]} losses  the brains to choose between, when Run Over
 * @property {{roll: string[], before: Position, after: Position, rescued: number[]} | null} rolled  the last roll,
 *   until the next move of another kind
 * @property {Loss | null} gaveUp  the brain just lost
 * @property {{player: number, how: "stop" | "sign" | "bust", score: number} | null} ended  the turn before this one
 */

/** @param {Table} table @param {Position} position @param {Partial<Moment>} more @returns {Moment} */
function momentAt({ seats, standing }, position, more = {}) {
  const nothing = { picked: null, tapped: [], losses: [], rolled: null, gaveUp: null, ended: null };
  return { seats, standing, position, ...nothing, ...more };
}

/** @param {Rules} rules @param {number[]} seats */
export function firstMoment(rules, seats) {
  return momentAt({ seats, standing: standingOf(seats.map(() => 0)) }, start(rules));
}

/** The number of the player on turn. @param {Table} table */
export function onTurn({ seats, standing }) {
  return seats[standing.seat];
}

/** The actions that the taps so far leave open. @param {Rules} rules @param {Moment} moment */
export function openActions(rules, { standing, position, picked, tapped, losses }) {
  if (standing.winners.length || losses.length) return [];
  return legalActions(rules, position).filter((action) => {
    if (picked && action !== picked) return false;
    return !tapped.length || possibleKeys(rules, position, [action], tapped).size > 0;
  });
}

/** @param {Rules} rules @param {Moment} moment */
export function openKeys(rules, moment) {
  return possibleKeys(rules, moment.position, openActions(rules, moment), moment.tapped);
}

/** True until the first tap of a turn. @param {Rules} rules @param {Moment} moment */
export function isFreshTurn(rules, { position, tapped, standing }) {
  return isStart(rules, position) && !tapped.length && !standing.winners.length;
}

/** @param {Rules} rules @param {Moment} moment @param {"stop" | "sign" | "bust"} how @param {number} score
 * @param {Moment["rolled"]} rolled */
function endTurn(rules, moment, how, score, rolled = null) {
  const table = { seats: moment.seats, standing: afterTurn(rules.settings, moment.standing, score) };
  return momentAt(table, start(rules), { ended: { player: onTurn(moment), how, score }, rolled });
}

/** Passing the turn to another player drops the one that is under way.
 * @param {Rules} rules @param {Moment} moment @param {Table} table */
function corrected(rules, moment, { seats, standing }) {
  if (moment.standing.winners.length) throw new Refusal("the game is over");
  const goesOn = onTurn({ seats, standing }) === onTurn(moment) && !standing.winners.length;
  return goesOn ? { ...moment, seats, standing } : momentAt({ seats, standing }, start(rules));
}

/** @param {Rules} rules @param {Moment} moment @param {string} key */
function afterDie(rules, moment, key) {
  if (!openKeys(rules, moment).has(key)) throw new Refusal("that die cannot be in this roll");
  const roll = [...moment.tapped, key];
  if (roll.length < HAND) return { ...moment, tapped: roll };
  const { position, ended, losses, rescued } = play(rules, moment.position, roll);
  const rolled = { roll, before: moment.position, after: position, rescued };
  if (ended) return endTurn(rules, moment, ended, ended === "bust" ? 0 : brainsOf(position), rolled);
  return momentAt(moment, position, losses.length > 1 ? { rolled, losses } : { rolled, gaveUp: losses[0] ?? null });
}

/** Throws a Refusal if the move cannot be made. @param {Rules} rules @param {Moment} moment @param {Move} move
 * @returns {Moment} */
export function afterMove(rules, moment, move) {
  switch (move.type) {
    case "die":
      return afterDie(rules, moment, move.key);
    case "pick":
      if (!openActions(rules, { ...moment, picked: null }).includes(move.action))
        throw new Refusal("that action is not open");
      if (move.action === "stop") return endTurn(rules, moment, "stop", brainsOf(moment.position));
      return { ...moment, picked: move.action };
    case "loss": {
      const gaveUp = moment.losses.find((loss) => loss.name === move.name);
      if (!gaveUp) throw new Refusal("that brain cannot be given up");
      return momentAt(moment, gaveUp.left, { gaveUp });
    }
    case "total":
      if (!isFreshTurn(rules, moment)) throw new Refusal("a total stands for a whole turn");
      return endTurn(rules, moment, move.score ? "stop" : "bust", move.score);
    case "scores":
      return corrected(rules, moment, { ...moment, standing: standingFrom(rules.settings, move.scores, move.seat) });
    case "table":
      return corrected(rules, moment, move);
    default:
      throw new Refusal("it holds a move that this version does not know");
  }
}

/** What a move decided, if it completes a decision: an action, or the name of a brain given up.
 * @param {Moment} before @param {Move} move */
export function choiceMade(before, move) {
  if (move.type === "loss") return move.name;
  if (move.type === "pick") return move.action === "stop" ? "stop" : null;
  return move.type === "die" && before.tapped.length === HAND - 1 ? actionOf([...before.tapped, move.key]) : null;
}
