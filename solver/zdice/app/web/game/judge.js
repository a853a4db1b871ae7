// Judging play. Skill is the chance to win given away at decisions; luck is the chance that the dice moved.

import { sum } from "../lists.js";
import { isStart } from "../rules/position.js";
import { afterTurn } from "../rules/standing.js";
import { choiceMade, onTurn } from "./moments.js";

/** @import {Advice} from "../solver/advice.js" */
/** @import {Objective} from "../solver/answers.js" */
/** @import {Advisor} from "../solver/advisor.js" */
/** @import {Game} from "./game.js" */
/** @import {Moment} from "./moments.js" */

/**
 * @typedef {{moment: Moment, choice: string, advice: Advice, lost: number, point: number, player: number, turn: number}}
 *   Slip  A decision that was not the best, its place among the `points`, and which of its player's turns it was in.
 * @typedef {{luck: number, skill: number, decisions: number}} Record
 * @typedef {{points: Map<number, number>[], records: Record[], slips: Slip[]}} Review  `points` holds everyone's chances, or the
 *   score of a player alone, through the game. They and the records are by player. The slips come worst first.
 */

/** The least loss that earns each name: in chance to win, and in brains. Less may be the solver's own error. */
const GRADES = [
  { name: "Blunder", win: 0.05, brains: 0.5 },
  { name: "Mistake", win: 0.01, brains: 0.1 },
  { name: "Inaccuracy", win: 0.001, brains: 0.02 },
];

/** @param {Objective} objective @param {number} lost */
export function gradeOf({ standing }, lost) {
  return GRADES.find((grade) => lost >= (standing ? grade.win : grade.brains))?.name ?? null;
}

/** @param {Objective} objective @param {number} lost */
export function isRealMistake(objective, lost) {
  return ["Blunder", "Mistake"].includes(gradeOf(objective, lost) ?? "");
}

/** What is lost by the best of these choices: actions, or when Run Over the names of brains.
 * @param {Advice} advice @param {string[]} choices */
export function lostBy(advice, choices) {
  const options = advice.losses.length
    ? advice.losses
    : advice.prospects.map(({ action, value }) => ({ name: action, value }));
  return advice.value - Math.max(...options.filter(({ name }) => choices.includes(name)).map(({ value }) => value));
}

/** Everyone's chances to win. Part-way through a turn, the others share what the player on turn leaves, as they would
 * after a bust. @param {Game} game @param {Advisor} advisor @param {Moment} moment */
export async function chancesAt(game, advisor, moment) {
  const { rules } = game;
  const { standing, position } = moment;
  if (isStart(rules, position)) return advisor.ask(rules, "chances", standing);
  const [{ value }, ifBust] = await Promise.all([
    game.adviceAt(advisor, moment),
    advisor.ask(rules, "chances", afterTurn(rules.settings, standing, 0)),
  ]);
  const others = sum(ifBust) - ifBust[standing.seat] || 1;
  return ifBust.map((chance, seat) => (seat === standing.seat ? value : ((1 - value) * chance) / others));
}

/** @param {Game} game @param {Advisor} advisor @param {Moment} moment */
async function worthsAt(game, advisor, moment) {
  if (!game.isAlone)
    return new Map((await chancesAt(game, advisor, moment)).map((chance, seat) => [moment.seats[seat], chance]));
  const inHand = isStart(game.rules, moment.position) ? 0 : (await game.adviceAt(advisor, moment)).value;
  return new Map([[moment.seats[0], moment.standing.scores[0] + inHand]]);
}

/** @param {Game} game @param {Advisor} advisor @param {(share: number) => void} report  told how much is done
 * @returns {Promise<Review>} */
export async function review(game, advisor, report) {
  const { steps, rules } = game;
  const points = [await worthsAt(game, advisor, game.moments[0])];
  const records = game.players.map(() => ({ luck: 0, skill: 0, decisions: 0, turns: 0 }));
  /** @type {Slip[]} */
  const slips = [];
  for (const [done, { before, move, after }] of steps.entries()) {
    const choice = choiceMade(before, move);
    if (!choice && (move.type === "die" || move.type === "pick")) continue;
    const [player, first] = [onTurn(before), isStart(rules, before.position)];
    const record = records[player];
    const worth = () => points[points.length - 1].get(player) ?? 0;
    const advice = choice && !first ? await game.adviceAt(advisor, before) : null;
    const lost = advice && choice ? Math.max(lostBy(advice, [choice]), 0) : 0;
    let expected = worth() - lost;
    if (first && game.isAlone) expected += (await game.adviceAt(advisor, before)).value;
    if (advice && choice && gradeOf(game.objectiveAt(before), lost))
      slips.push({ moment: before, choice, advice, lost, point: points.length - 1, player, turn: record.turns });
    points.push(await worthsAt(game, advisor, after));
    if (move.type === "die" || move.type === "total") {
      record.luck += worth() - expected;
      record.turns += Number(first);
    }
    record.decisions += Number(Boolean(advice));
    record.skill -= lost;
    report(done / steps.length);
  }
  return { points, records, slips: slips.sort((one, other) => other.lost - one.lost) };
}
