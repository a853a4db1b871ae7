// The rules of a game: whose turn it is, when the end begins, and who wins. Seats count from 0.

import { range } from "../lists.js";
import { Refusal } from "./ruleset.js";

/** @import {Settings} from "./ruleset.js" */

/**
 * @typedef {object} Standing  A game between turns. It is over once it has winners.
 * @property {number[]} scores
 * @property {number} seat
 * @property {number[]} closing  in a final or tiebreak round, the seats yet to play, this one first
 * @property {boolean} tiebreak
 * @property {number[]} winners
 */

export const MOST_PLAYERS = 12;

/** @param {number[]} scores @param {number} seat @param {Partial<Standing>} more @returns {Standing} */
export function standingOf(scores, seat = 0, more = {}) {
  return { scores, seat, closing: [], tiebreak: false, winners: [], ...more };
}

/** The best score among the other players. @param {Pick<Standing, "scores" | "seat">} standing */
export function rivalScore({ scores, seat }) {
  return Math.max(...scores.filter((_, other) => other !== seat));
}

/** The game once the player on turn has banked so many brains.
 * @param {Settings} settings @param {Standing} standing @param {number} brains */
export function afterTurn(settings, standing, brains) {
  const { target, ending } = settings;
  const { seat } = standing;
  const scores = standing.scores.map((score, other) => (other === seat ? score + brains : score));
  let closing = standing.closing.slice(1);
  if (!standing.closing.length) {
    if (scores[seat] < target) return standingOf(scores, (seat + 1) % scores.length);
    if (ending !== "instant")
      closing = [...range(seat + 1, scores.length), ...range(0, ending === "last-turn" ? seat : 0)];
  }
  if (closing.length) return standingOf(scores, closing[0], { closing, tiebreak: standing.tiebreak });
  return afterRound(settings, scores, standing.tiebreak);
}

/** The game once everyone has had their last turn: won, or on to a tiebreak.
 * @param {Settings} settings @param {number[]} scores @param {boolean} wasTiebreak */
export function afterRound({ tiebreak }, scores, wasTiebreak) {
  const leaders = range(0, scores.length).filter((other) => scores[other] === Math.max(...scores));
  if (leaders.length === 1 || tiebreak === "shared" || (wasTiebreak && tiebreak === "one-round")) {
    return standingOf(scores, 0, { winners: leaders });
  }
  return standingOf(scores, leaders[0], { closing: leaders, tiebreak: true });
}

/** The point in a game where these scores are banked and `seat` is on turn. The scores tell which round it is.
 * @param {Settings} settings @param {number[]} scores @param {number} seat */
export function standingFrom({ target, ending, tiebreak }, scores, seat) {
  if (seat < 0 || seat >= scores.length) throw new Refusal(`the seat must be from 1 to ${scores.length}`);
  if (Math.min(...scores) < 0) throw new Refusal("a score cannot be negative");
  if (Math.max(...scores) < target) return standingOf(scores, seat);
  const over = new Refusal("with these scores the game is over, or it is not that player's turn");
  if (ending === "instant") throw over;
  const later = range(seat, scores.length);
  if (scores[seat] >= target) {
    const level = range(0, scores.length).filter((other) => scores[other] >= scores[seat]);
    if (tiebreak === "shared" || level.length < 2 || Math.max(...scores.slice(seat)) > scores[seat]) throw over;
    return standingOf(scores, seat, { closing: level.filter((other) => other >= seat), tiebreak: true });
  }
  const around = [...later, ...range(0, seat)];
  const waiting = around.slice(
    0,
    around.findIndex((other) => scores[other] >= target),
  );
  if (ending === "last-turn") return standingOf(scores, seat, { closing: waiting });
  if (waiting.length < later.length) throw over;
  return standingOf(scores, seat, { closing: later });
}
