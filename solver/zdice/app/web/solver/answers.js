// What the worker can be asked. It keeps the turn that it solved last, as the next question is usually about that.

import { Estimate } from "../estimate/estimate.js";
import { solvedChances } from "../estimate/solved.js";
import { fittingPositions } from "../link/fitting.js";
import { highest, range, remembered, sum } from "../lists.js";
import { legalActions, prepare } from "../rules/play.js";
import { brainsOf, start } from "../rules/position.js";
import { deadly, Refusal } from "../rules/ruleset.js";
import { afterTurn, standingOf } from "../rules/standing.js";
import { findPuzzle } from "../trainer/puzzles.js";
import { advise, adviseRunOver, bestOf } from "./advice.js";
import { Model } from "./layers.js";
import { SolvedTurn } from "./turn.js";

/** @import {Description} from "../link/description.js" */
/** @import {Action, Rules} from "../rules/ruleset.js" */
/** @import {Position} from "../rules/position.js" */
/** @import {Standing} from "../rules/standing.js" */

/** @typedef {{standing?: Standing, need?: number}} Objective  To win, to reach so many brains, or else for brains. */

/** On the last life, with one die of each kind left in the cup. @param {Rules} rules @returns {Position} */
function lateOnTheBus(rules) {
  const opening = start(rules);
  const lots = opening.lots.map((lot) => ({ ...lot, cup: Math.min(lot.cup, 1), discarded: Math.max(lot.cup - 1, 0) }));
  return { ...opening, lots, shotguns: deadly(rules, null) - 1, bus: "riding" };
}

export class Answers {
  /** @type {Model | undefined} */
  #model;
  /** @type {Estimate | undefined} */
  #estimate;
  /** @type {{name: string, turn: SolvedTurn} | undefined} */
  #last;
  /** A browser runs code slowly at first, so the slowest kind of position is advised on once while nobody waits. */
  #rehearsed = false;

  /** @param {Rules} rules */
  constructor(rules) {
    this.rules = rules;
  }

  /** Each seat's chance to win between turns. @param {Standing} standing */
  chances(standing) {
    this.#estimate ??= new Estimate(this.rules);
    return solvedChances(this.rules, standing) ?? this.#estimate.chances(standing);
  }

  /** The scores from which each seat's chance is nearest to even: up to two brains, for the first seats or the last.
   * @param {number} players */
  headStart(players) {
    const seats = range(0, players);
    const starts = seats.flatMap((ones) =>
      range(0, ones + 1).map((twos) => seats.map((seat) => Number(seat < ones) + Number(seat < twos))),
    );
    const both = [...starts, ...starts.map((scores) => [...scores].reverse())]; // the ending decides who needs it
    /** @param {number[]} scores */
    const evenness = (scores) => -sum(this.chances(standingOf(scores)).map((chance) => (chance - 1 / players) ** 2));
    return highest(
      both.filter((scores) => Math.max(...scores) < this.rules.settings.target),
      evenness,
    );
  }

  /** @param {import("../trainer/familiar.js").Cards} cards @param {number} seed  from 0 up to 1 */
  puzzle(cards, seed) {
    return findPuzzle(this.rules, cards, seed, (position, standing) => this.advice(position, { standing }, false));
  }

  /** @param {Objective} objective @returns {(brains: number) => number} */
  #payoff({ standing, need }) {
    if (need) return (brains) => (brains >= need ? 1 : 0);
    if (!standing) return (brains) => brains;
    /** @type {Map<number, number>} */
    const known = new Map();
    /** @param {number} brains */
    const work = (brains) => this.chances(afterTurn(this.rules.settings, standing, brains))[standing.seat];
    return (brains) => known.get(brains) ?? remembered(known, brains, () => work(brains));
  }

  /** @param {Objective} objective */
  #turn(objective) {
    const name = JSON.stringify(objective);
    this.#model ??= new Model(this.rules);
    if (this.#last?.name !== name) this.#last = { name, turn: new SolvedTurn(this.#model, this.#payoff(objective)) };
    return this.#last.turn;
  }

  /** @param {Position} position @param {Objective} objective @param {boolean} runOver  a brain is yet to be given up */
  advice(position, objective, runOver) {
    return (runOver ? adviseRunOver : advise)(this.#turn(objective), position);
  }

  /** Solve a turn before it is asked about. @param {Objective} objective */
  prepare(objective) {
    const turn = this.#turn(objective);
    turn.roughWorth(start(this.rules));
    if (!this.#rehearsed && this.rules.bus.length) advise(turn, lateOnTheBus(this.rules));
    this.#rehearsed = true;
  }

  /** In how many of the positions that fit bare counts each action is best, and the position if there is only one.
   * @param {Description} said @param {Objective} objective */
  survey(said, objective) {
    const [positions, turn] = [fittingPositions(this.rules, said), this.#turn(objective)];
    if (said.runOver && positions.length > 1) throw new Refusal("Run Over needs one position; give the dice's colours");
    /** @type {Partial<Record<Action, number>>} */
    const counts = {};
    for (const position of positions) {
      const stop = turn.payoff(brainsOf(position));
      const { action } = bestOf(
        legalActions(this.rules, position).map((action) => ({
          action,
          value: action === "stop" ? stop : turn.roughWorth(prepare(this.rules, position, action)),
        })),
      );
      counts[action] = (counts[action] ?? 0) + 1;
    }
    const shares = /** @type {[Action, number][]} */ (Object.entries(counts));
    const best = shares.length === 1 ? shares[0][0] : null;
    return { best, shares, positions: positions.length, only: positions.length === 1 ? positions[0] : null };
  }
}
