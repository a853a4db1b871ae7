// The app as a player, for practice: it rolls the dice, and decides for the opponent.

import { randomRoll } from "../rules/chance.js";
import { legalActions, prepare } from "../rules/play.js";
import { brainsOf } from "../rules/position.js";
import { deadly } from "../rules/ruleset.js";
import { rivalScore } from "../rules/standing.js";

/** @import {Action, Rules} from "../rules/ruleset.js" */
/** @import {Advisor} from "../solver/advisor.js" */
/** @import {Game} from "./game.js" */
/** @import {Moment, Move} from "./moments.js" */

/** A rule of thumb says whether to stop with so many brains, and so many more shotguns deadly.
 * @type {Record<string, {name: string, about: string, stops?: (brains: number, lives: number) => boolean}>} */
export const BOTS = {
  solver: { name: "Solver", about: "Plays to win, as well as the app knows how." },
  careful: {
    name: "Careful",
    about: "Stops at two shotguns, or at one with five brains.",
    stops: (brains, lives) => lives === 1 || (lives === 2 && brains >= 5),
  },
  simple: { name: "Simple", about: "Stops at two shotguns.", stops: (_, lives) => lives === 1 },
};

/** The moves that carry out an action, with dice rolled by the app.
 * @param {Rules} rules @param {Moment} moment @param {Action} action @returns {Move[]} */
export function actedOut(rules, { position }, action) {
  if (action === "stop") return [{ type: "pick", action }];
  return randomRoll(rules, prepare(rules, position, action), Math.random).map((key) => ({ type: "die", key }));
}

/** Even a rule of thumb does not stop to lose, nor roll on when stopping wins.
 * @param {Rules} rules @param {Moment} moment @param {(brains: number, lives: number) => boolean} stops */
function byRuleOfThumb(rules, { position, standing }, stops) {
  const brains = brainsOf(position);
  const lead = standing.scores[standing.seat] + brains - rivalScore(standing);
  const wins = standing.closing.length === 1 && lead > 0;
  const loses = standing.closing.length > 0 && lead < 0;
  const stopping = wins || (!loses && brains > 0 && stops(brains, deadly(rules, position.item) - position.shotguns));
  const actions = legalActions(rules, position);
  return actions.find((action) => (action === "stop") === stopping) ?? actions[0];
}

/** What the bot on turn does next. @param {Game} game @param {Advisor} advisor @returns {Promise<Move[]>} */
export async function botMoves(game, advisor) {
  const { rules, now } = game;
  const { stops } = BOTS[game.player.bot ?? "solver"];
  const advice = stops ? null : await game.adviceAt(advisor, now);
  if (now.losses.length) return [{ type: "loss", name: advice?.giveUp ?? now.losses[0].name }];
  return actedOut(rules, now, stops ? byRuleOfThumb(rules, now, stops) : (advice?.best ?? "stop"));
}
