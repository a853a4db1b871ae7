// The familiar ways to play, beside which a player is rated: a rule of thumb, and two of a set's cards.

import { sum } from "../lists.js";
import { legalActions } from "../rules/play.js";
import { brainsOf, countIn } from "../rules/position.js";
import { deadly, HAND } from "../rules/ruleset.js";
import { afterTurn, rivalScore } from "../rules/standing.js";

/** @import {Action, Die, Rules} from "../rules/ruleset.js" */
/** @import {Position} from "../rules/position.js" */
/** @import {Standing} from "../rules/standing.js" */

/**
 * The cards' numbers, from zdice/charts/phone.py. zdice/strategies/card.py and win_card.py say what each means.
 * @typedef {{catch_up_to: number, stay_up_to: number}} BusRule
 * @typedef {BusRule & {lines: {lives: number, on_foot: number | null, by_bus: number | null}[]}} SmallCard
 * @typedef {BusRule & {rows: number[], stop_at: number[][][], per_foot: number[], run_from: number[][],
 *   margins: number[], tie_up_to: number}} WinCard
 * @typedef {{small?: SmallCard, win?: WinCard}} Cards  A house set may have neither.
 * @typedef {"two" | "three" | "card"} Familiar
 */

/** @type {Record<Familiar, string>} */
export const FAMILIAR = { two: "stopping at two shotguns", three: "the three rules", card: "the win card" };

const COLUMNS = 2; // of the win card's grid: with more lives than this, it rolls until the final round

/** 1 for a die that shoots less than a yellow one, -1 for one that shoots more. @param {Die} die */
function leaning({ faces }) {
  return Math.sign(sum(faces.map(({ sides, shotguns }) => sides * (1 - 3 * shotguns))));
}

/** @param {Rules} rules @param {WinCard} card @param {Standing} standing @param {number} allLives
 * @param {number} balance  of the feet that the next roll would keep @param {number} brains */
function winCardStops({ settings, shotguns }, card, standing, allLives, balance, brains) {
  const { scores, seat, closing } = standing;
  const [own, rival] = [scores[seat], rivalScore({ scores, seat })];
  const following = closing.length ? closing.slice(1) : afterTurn(settings, standing, settings.target).closing;
  const lives = Math.min(allLives, shotguns, COLUMNS + 1);
  if (Math.max(own + brains, rival) >= settings.target) {
    const leads = own + brains >= rival + (lives <= card.tie_up_to ? 0 : 1);
    return leads && following.every((other) => own + brains >= scores[other] + card.margins[lives - 1]);
  }
  const [last, row] = [following.length ? 0 : 1, card.rows.filter((behind) => behind <= rival - own).length];
  if (lives > COLUMNS || own + rival >= card.run_from[last][lives - 1]) return false;
  return brains >= Math.max(card.stop_at[last][lives - 1][row] + card.per_foot[lives - 1] * balance, 1);
}

/** What each would do, after a turn's first roll.
 * @param {Rules} rules @param {Cards} cards @param {Position} position @param {Standing | undefined} standing
 * @returns {Partial<Record<Familiar, Action>>} */
export function familiarChoices(rules, { small, win }, position, standing) {
  const [brains, lives] = [brainsOf(position), deadly(rules, position.item) - position.shotguns];
  const balance = sum(position.lots.map(({ feet }, kind) => feet * leaning(rules.dice[kind])));
  const legal = legalActions(rules, position);
  /** @param {BusRule} rule */
  const rides = ({ catch_up_to, stay_up_to }) =>
    position.bus === "riding"
      ? balance <= stay_up_to
      : position.bus === "available" && countIn(position, "feet") < HAND && balance <= catch_up_to;
  /** @param {boolean} stops @param {boolean} byBus @returns {Action} */
  const action = (stops, byBus) =>
    stops ? "stop" : (legal.find((one) => one === (byBus ? "bus" : "roll")) ?? legal[legal.length - 1]);

  /** @type {Partial<Record<Familiar, Action>>} */
  const choices = { two: action(lives === 1, false) };
  if (small) {
    const line = small.lines.find((one) => one.lives === lives);
    choices.three = action(brains >= ((rides(small) ? line?.by_bus : line?.on_foot) ?? Infinity), rides(small));
  }
  if (win && standing) {
    const kept = position.bus === "riding" && rides(win) ? 0 : balance;
    choices.card = action(winCardStops(rules, win, standing, lives, kept, brains), rides(win));
  }
  return choices;
}
