// The small model is solved in two layers.
//
// The far layer starts from a full cup and lasts the turn. It knows no shotgun's colour, which is harmless while the
// refill is far off. Once few dice are left in play, a near layer is solved from the position itself: it knows the
// shotguns and the brain pile, is small because it ends at the next refill, and takes what follows from the far layer.

import { remembered } from "../lists.js";
import { start } from "../rules/position.js";
import { deadly, itemDie } from "../rules/ruleset.js";
import { Lanes } from "./lanes.js";
import { Origin } from "./origin.js";
import { RidingStage } from "./riding-stage.js";
import { Rows } from "./rows.js";
import { Stage } from "./stage.js";
import { States } from "./states.js";
import { Throws } from "./throws.js";

/** @import {Position} from "../rules/position.js" */
/** @import {Rules} from "../rules/ruleset.js" */
/** @import {Situation} from "./origin.js" */
/** @import {Pool} from "./states.js" */

/**
 * @typedef {object} Layer  Stages that are solved together.
 * @property {Origin} origin
 * @property {Lanes} lanes
 * @property {Rows} rows
 * @property {(situation: Situation) => Stage} stage
 * @property {(pool: Pool, situation: Situation) => number} simplify  a pool with the same dice in play, to stand in
 */

// One turn is solved at a time, so all share this memory.
const memory = { far: new Rows(), near: new Rows() };

/** @param {Situation} situation */
function nameOf({ shotguns, item, bus }) {
  return `${shotguns} ${item} ${bus}`;
}

/** @param {Layer} layer @param {Situation} situation @param {(() => Stage) | null} afterRefill @returns {Stage} */
function newStage(layer, situation, afterRefill) {
  return new (situation.bus === "riding" ? RidingStage : Stage)(layer, situation, afterRefill);
}

/** All of the small model that is the same in every turn. */
export class Model {
  /** @param {Rules} rules */
  constructor(rules) {
    this.states = new States(rules);
    this.throws = new Throws(this.states);
    this.fullCup = new Origin(this.states, start(rules));
  }
}

/** @implements {Layer} */
export class FarLayer {
  /** @type {Map<string, Stage>} */
  #stages = new Map();
  rows = memory.far;

  /** @param {Model} model @param {(brains: number) => number} payoff
   * @param {number} first  the brains of the first lane @param {number} count  of lanes */
  constructor({ states, throws, fullCup }, payoff, first, count) {
    this.origin = fullCup;
    this.rows.reset(count, throws.furthest, states.hands.length);
    this.lanes = new Lanes(throws, payoff, first, this.rows);
    this.itemDie = itemDie(states.rules);
  }

  /** A refill leads back into its own stage. A draft of the stage stands in for that, as a player seldom goes far
   * without a new shotgun. @param {Situation} situation @returns {Stage} */
  stage(situation) {
    return remembered(this.#stages, nameOf(situation), () => {
      const draft = newStage(this, situation, null);
      return newStage(this, situation, () => draft);
    });
  }

  /** Heroes at risk are forgotten if none is left to rescue them, or if the shotgun that did so would be the last.
   * @param {Pool} pool @param {Situation} situation */
  simplify(pool, { shotguns, item }) {
    const lastLife = shotguns + 1 === deadly(this.origin.states.rules, item) && !pool.lots[this.itemDie]?.cup;
    return lastLife || !pool.hasHero ? pool.riskless : pool.number;
  }
}

/** @implements {Layer} */
export class NearLayer {
  /** @type {Map<string, Stage>} */
  #stages = new Map();
  rows = memory.near;

  /** @param {FarLayer} far @param {Position} position */
  constructor(far, position) {
    const { states } = far.origin;
    this.far = far;
    this.origin = new Origin(states, position);
    this.lanes = far.lanes;
    this.rows.reset(far.lanes.count, far.lanes.throws.furthest, states.hands.length);
  }

  /** @param {Situation} situation @returns {Stage} */
  stage(situation) {
    const afterRefill = () => this.far.stage(situation);
    return remembered(this.#stages, nameOf(situation), () => newStage(this, situation, afterRefill));
  }

  /** @param {Pool} pool */
  simplify(pool) {
    return pool.number;
  }
}
