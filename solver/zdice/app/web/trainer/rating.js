// A rating from the points that decisions lost, the familiar rules' on the same decisions, and the costliest habit.

import { lostBy } from "../game/judge.js";
import { highest, remembered, sum } from "../lists.js";
import { rivalScore } from "../rules/standing.js";
import { familiarChoices } from "./familiar.js";

/** @import {Action, Rules} from "../rules/ruleset.js" */
/** @import {Position} from "../rules/position.js" */
/** @import {Standing} from "../rules/standing.js" */
/** @import {Advice} from "../solver/advice.js" */
/** @import {Cards, Familiar} from "./familiar.js" */

/**
 * @typedef {"behind" | "level" | "ahead" | "closing"} Stage  How the game stood; "closing" is a final round.
 * @typedef {object} Decision  Losses are in chance to win.
 * @property {number} at  the time
 * @property {number} lost
 * @property {Partial<Record<Familiar, number>>} familiar  what each would have lost there
 * @property {{did: Action, best: Action, shotguns: number, stage: Stage}} habit
 */

export const PERFECT = 2000;
export const PER_POINT = 400; // of chance to win lost a decision
export const RECENT = 50; // decisions that a rating is of
export const FEWEST = 5; // from which to give one

/** @param {Standing} standing @returns {Stage} */
function stageOf({ scores, seat, closing }) {
  const lead = scores[seat] - rivalScore({ scores, seat });
  if (closing.length) return "closing";
  if (Math.abs(lead) < 3) return "level";
  return lead > 0 ? "ahead" : "behind";
}

/** @param {Rules} rules @param {Cards} cards @param {{position: Position, standing: Standing}} where
 * @param {Advice} advice @param {Action} did @param {number} at @returns {Decision} */
export function decisionOf(rules, cards, { position, standing }, advice, did, at) {
  /** @param {Action} action */
  const lost = (action) => Number(Math.max(lostBy(advice, [action]), 0).toFixed(5));
  const choices = Object.entries(familiarChoices(rules, cards, position, standing));
  return {
    at,
    lost: lost(did),
    familiar: Object.fromEntries(choices.map(([rule, action]) => [rule, lost(action)])),
    habit: { did, best: advice.best, shotguns: position.shotguns, stage: stageOf(standing) },
  };
}

/** @param {number[]} losses */
export function ratingOf(losses) {
  const points = (100 * sum(losses)) / losses.length;
  return { points, rating: Math.max(Math.round(PERFECT - PER_POINT * points), 0) };
}

/** The rating after each decision, from the first that gives one. @param {Decision[]} decisions */
export function history(decisions) {
  const losses = decisions.map(({ lost }) => lost);
  const each = decisions.map(({ at }, last) => ({
    at,
    ...ratingOf(losses.slice(Math.max(last + 1 - RECENT, 0), last + 1)),
  }));
  return each.slice(FEWEST - 1);
}

/** Each familiar rule that had a say in all the recent decisions, the worst first. @param {Decision[]} decisions */
export function rivals(decisions) {
  const recent = decisions.slice(-RECENT);
  const rules = /** @type {Familiar[]} */ (Object.keys(recent[0].familiar));
  return rules
    .filter((rule) => recent.every(({ familiar }) => rule in familiar))
    .map((rule) => ({ rule, ...ratingOf(recent.map(({ familiar }) => familiar[rule] ?? 0)) }))
    .sort((one, other) => other.points - one.points);
}

/** Of the recent decisions; null if they lost nothing to speak of. @param {Decision[]} decisions */
export function costliestHabit(decisions) {
  /** @type {Map<string, Decision["habit"] & {times: number, lost: number}>} */
  const habits = new Map();
  for (const { habit, lost } of decisions.slice(-RECENT).filter(({ lost }) => lost >= 0.001)) {
    const found = remembered(habits, JSON.stringify(habit), () => ({ ...habit, times: 0, lost: 0 }));
    found.times += 1;
    found.lost += lost;
  }
  return habits.size ? highest([...habits.values()], ({ lost }) => lost) : null;
}
