// Who sits at the table, and what follows when that or the scores are changed in mid-game. It is zdice/rules/table.py.

import { range } from "../lists.js";
import { afterRound, standingOf } from "./standing.js";

/** @import {Settings} from "./ruleset.js" */
/** @import {Standing} from "./standing.js" */
/** @typedef {{seats: number[], standing: Standing}} Table  `seats` holds each seat's player, by their number. */

/** @param {Standing} tiebreak */
function isUnplayed({ scores, seat, closing }) {
  return scores.every((score, other) => score < scores[seat] || closing.includes(other));
}

/** Those left, if someone turns out to have the target.
 * @param {Settings} settings @param {number[]} scores @param {number[]} around  the seats, from the one on turn */
function lastTurns({ ending, target }, scores, around) {
  const reached = around.findIndex((seat) => scores[seat] >= target);
  if (ending === "last-turn") return around.slice(0, reached);
  return ending === "finish-round" ? around.slice(0, around.indexOf(0)) : [];
}

/** The players still to play in a last round. @param {Table} old @param {number[]} around  the new players, from the
 * one on turn @param {boolean} isChosen  the turn has been passed to that one */
function stillToPlay({ seats, standing }, around, isChosen) {
  let waiting = standing.closing.map((seat) => seats[seat]);
  if (isChosen && waiting.includes(around[0])) waiting = waiting.slice(waiting.indexOf(around[0]));
  else if (isChosen) {
    const goneBack = standing.tiebreak ? 1 : Math.max(around.indexOf(seats[standing.seat]), 1);
    waiting.push(...around.slice(0, goneBack));
  }
  return standing.tiebreak ? waiting : [...waiting, ...around.filter((player) => !seats.includes(player))];
}

/** The table with these players and scores. Whoever was still to play in a last round still is.
 * @param {Settings} settings @param {Table} old @param {number[]} seats @param {number[]} scores
 * @param {number | null} chosen  the player on turn; if null, the same one, or if they have left, the next
 * @returns {Table} */
export function rearranged(settings, old, seats, scores, chosen = null) {
  const was = old.standing;
  const following = [...was.closing.map((seat) => old.seats[seat]), ...old.seats.slice(was.seat), ...old.seats];
  const seat = seats.indexOf(chosen ?? following.find((player) => seats.includes(player)) ?? seats[0]);
  const isChosen = chosen !== null && chosen !== old.seats[was.seat];
  if (Math.max(...scores) < settings.target) return { seats, standing: standingOf(scores, seat) };
  // Until someone has played in a tiebreak, it is decided afresh whether there is one.
  if (was.tiebreak && !isChosen && isUnplayed(was)) return { seats, standing: afterRound(settings, scores, false) };
  const around = [...range(seat, seats.length), ...range(0, seat)];
  const players = around.map((other) => seats[other]);
  const waiting = was.closing.length ? stillToPlay(old, players, isChosen) : null;
  const closing = waiting ? around.filter((one) => waiting.includes(seats[one])) : lastTurns(settings, scores, around);
  if (!closing.length) return { seats, standing: afterRound(settings, scores, was.tiebreak) };
  return { seats, standing: standingOf(scores, closing[0], { closing, tiebreak: was.tiebreak }) };
}
