// Each player's chance to win, for any number of players, from a menu alone.
//
// Final rounds, and games of two or three, are played out from the menu. A larger game has too many standings, so it
// is pieced together from the games of two and of three that its players would have among themselves.

import { range, sum } from "../lists.js";
import { Chase } from "./chase.js";
import { Menu } from "./menu.js";
import { MenuGame } from "./menu-game.js";

/** @import {Rules} from "../rules/ruleset.js" */
/** @import {Standing} from "../rules/standing.js" */

const FADING = 0.09; // how much less each further player changes
const LEAST = 1e-12; // no chance is taken to be nearer than this to 0 or 1, so that all odds are finite

/** Each way to choose `size` of the seats from `first` on. @param {number} first @param {number} players
 * @param {number} size @returns {number[][]} */
function groups(first, players, size) {
  if (!size) return [[]];
  return range(first, players).flatMap((seat) => groups(seat + 1, players, size - 1).map((rest) => [seat, ...rest]));
}

/** The log of the odds against each seat: its mean odds for each rival in a smaller game, times its rivals.
 * @param {MenuGame} game @param {number} size  of that game @param {number[]} scores @param {number} onTurn */
function logOdds(game, size, scores, onTurn) {
  /** @type {number[][]} */
  const odds = scores.map(() => []);
  for (const group of groups(0, scores.length, size)) {
    const nextToPlay = group.filter((seat) => seat < onTurn).length % size;
    for (const [place, found] of game
      .chances(
        group.map((seat) => scores[seat]),
        nextToPlay,
      )
      .entries()) {
      const chance = Math.min(Math.max(found, LEAST), 1 - LEAST);
      odds[group[place]].push((1 - chance) / chance);
    }
  }
  return odds.map((own) => Math.log((sum(own) / own.length / (size - 1)) * (scores.length - 1)));
}

export class Estimate {
  /** @param {Rules} rules */
  constructor({ menu, settings }) {
    this.chase = new Chase(new Menu(menu), settings.tiebreak);
    this.duels = new MenuGame(settings, this.chase);
    this.trios = new MenuGame(settings, this.chase);
  }

  /** Each seat's chance to win, a shared win counting as its share. @param {Standing} standing */
  chances(standing) {
    const { scores, seat, closing, winners } = standing;
    if (winners.length || closing.length) return this.chase.chances(standing);
    if (scores.length === 2) return this.duels.chances(scores, seat);
    const byTrios = logOdds(this.trios, 3, scores, seat);
    const weight = (scores.length - 2) / (1 + FADING * (scores.length - 3));
    const rough = logOdds(this.duels, 2, scores, seat).map(
      (byDuels, other) => 1 / (1 + Math.exp(byDuels + weight * (byTrios[other] - byDuels))),
    );
    return rough.map((chance) => chance / sum(rough));
  }
}
