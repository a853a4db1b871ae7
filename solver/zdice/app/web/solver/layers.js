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

// One turn is solved at a time, so all share this memory.
const memory = { far: new Rows(), near: new Rows() };

/** All of the small model that is the same in every turn. */
export class Model {
  /** @param {Rules} rules */
  constructor(rules) {
    this.states = new States(rules);
    this.throws = new Throws(this.states);
    this.fullCup = new Origin(this.states, start(rules));
  }
}

/** Stages that are solved together. */
export class Layer {
  /** @type {Map<string, Stage>} */
  #stages = new Map();

  /** @param {Origin} origin @param {Lanes} lanes @param {Rows} rows @param {Layer | null} far  null if this is it */
  constructor(origin, lanes, rows, far) {
    this.origin = origin;
    this.lanes = lanes;
    this.rows = rows;
    this.far = far;
    this.itemDie = itemDie(origin.states.rules);
  }

  /** @param {Situation} situation @returns {Stage} */
  stage(situation, isDraft = false) {
    const { shotguns, item, bus } = situation;
    return remembered(
      this.#stages,
      `${shotguns} ${item} ${bus} ${isDraft}`,
      () => new (bus === "riding" ? RidingStage : Stage)(this, { shotguns, item, bus }, isDraft),
    );
  }

  /** In the far layer a refill would lead back into its own stage. A draft of the stage stands in for that, as a player
   * seldom goes far without a new shotgun. @param {Situation} situation @returns {Stage} */
  afterRefill(situation) {
    return this.far ? this.far.stage(situation) : this.stage(situation, true);
  }

  /** A pool with the same dice in play, to stand in. The far layer forgets the heroes at risk if none is left to rescue
   * them, or if the shotgun that did so would be the last. @param {Pool} pool @param {Situation} situation */
  simplify(pool, { shotguns, item }) {
    const mayGainALife = this.itemDie >= 0 && pool.lots[this.itemDie].cup > 0;
    const lastLife = shotguns + 1 === deadly(this.origin.states.rules, item) && !mayGainALife;
    return !this.far && (lastLife || !pool.hasHero) ? pool.riskless : pool.number;
  }
}

/** It takes the place of the last. @param {Model} model @param {(brains: number) => number} payoff
 * @param {number} first  the brains of the first lane @param {number} count  of lanes */
export function farLayer({ states, throws, fullCup }, payoff, first, count) {
  memory.far.reset(count, throws.furthest, states.hands.length);
  return new Layer(fullCup, new Lanes(throws, payoff, first, memory.far), memory.far, null);
}

/** It takes the place of the last. @param {Layer} far @param {Position} position */
export function nearLayer(far, position) {
  const { states } = far.origin;
  memory.near.reset(far.lanes.count, far.lanes.throws.furthest, states.hands.length);
  return new Layer(new Origin(states, position), far.lanes, memory.near, far);
}
