// Final rounds and tiebreaks, played from a menu.
//
// Only the gaps between scores matter here, and those who have played matter only if they hold the top score. So a
// round is a field: the seats that can still win, in seat order, each either a leader (null) or a chaser, who has yet
// to play. A chaser's score and the top score are counted from the best chaser's.

import { range, remembered, repeat } from "../lists.js";
import { expected } from "./menu.js";

/** @import {Standing} from "../rules/standing.js" */
/** @import {Menu} from "./menu.js" */
/** @typedef {(number | null)[]} Field */

/** Tiebreak rounds followed; any still level then share the win. @type {Record<string, number>} */
const TIEBREAKS = { shared: 0, "one-round": 1, "until-decided": 4 };

export class Chase {
  /** @type {Map<string, number[]>} */
  #known = new Map();
  /** A field's chances once its chaser has gone ahead, by the new top score. @type {Map<string, number[][]>} */
  #ahead = new Map();

  /** @param {Menu} menu @param {string} tiebreak */
  constructor(menu, tiebreak) {
    this.menu = menu;
    this.worths = menu.newWorths();
    this.tiebreaks = TIEBREAKS[tiebreak];
  }

  /** Each seat's chance in a final round or a tiebreak, or once the game is over. @param {Standing} standing */
  chances({ scores, seat, closing, tiebreak, winners }) {
    if (winners.length) return scores.map((_, other) => (winners.includes(other) ? 1 / winners.length : 0));
    const [top, bestChaser] = [Math.max(...scores), Math.max(...closing.map((other) => scores[other]))];
    const seats = range(0, scores.length).filter((other) => scores[other] === top || closing.includes(other));
    const field = scores.map((score, other) =>
      closing.includes(other) ? Math.max(score - bestChaser, -this.menu.width) : null,
    );
    const tiebreaks = Math.max(tiebreak ? this.tiebreaks - 1 : this.tiebreaks, 0);
    return this.#among(field, seats, seat, Math.min(top - bestChaser, this.menu.width), tiebreaks);
  }

  /** Each place's chance when only `places` can still win. Play goes on with the first chaser from `onTurn` round.
   * @param {Field} whole @param {number[]} places @param {number} onTurn @param {number} top @param {number} tiebreaks */
  #among(whole, places, onTurn, top, tiebreaks) {
    const field = places.map((place) => whole[place]);
    const chasers = range(0, field.length).filter((place) => field[place] !== null);
    let found = repeat(1 / field.length, field.length);
    if (chasers.length) {
      found = this.#field(field, chasers.find((place) => places[place] >= onTurn) ?? chasers[0], top, tiebreaks);
    } else if (field.length > 1 && tiebreaks) {
      found = this.#field(repeat(0, field.length), 0, 0, tiebreaks - 1);
    }
    return whole.map((_, place) => found[places.indexOf(place)] ?? 0);
  }

  /** @param {Field} field @param {number} chaser @param {number} top @param {number} tiebreaks @returns {number[]} */
  #field(field, chaser, top, tiebreaks) {
    return remembered(this.#known, `${field} ${chaser} ${top} ${tiebreaks}`, () => {
      const led = field.map((score, place) => (place === chaser ? null : score));
      const everyone = range(0, field.length);
      const ifShort = this.#among(
        led,
        everyone.filter((place) => place !== chaser),
        chaser,
        top,
        tiebreaks,
      );
      const unbeaten = everyone.filter((place) => field[place] !== null);
      const ahead = remembered(this.#ahead, `${field} ${chaser} ${tiebreaks}`, () => []);
      const outlook = range(0, this.menu.width).map((brains) => {
        const total = (field[chaser] ?? 0) + brains;
        if (total <= top) return total < top ? ifShort : this.#among(led, everyone, chaser, top, tiebreaks);
        ahead[total] ??= this.#among(led, unbeaten, chaser, total, tiebreaks);
        return ahead[total];
      });
      const worths = this.menu.worthsOfScoring(outlook, chaser, this.worths);
      return expected(this.menu.best(worths, outlook[0][chaser]), outlook);
    });
  }
}
