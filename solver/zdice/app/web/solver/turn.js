// A turn solved for one payoff, in two layers of the small model.
//
// The far layer starts from a full cup and lasts the turn. It knows no shotgun's colour, which is harmless while the
// refill is far off. Once few dice are left in play, a near layer is solved from the position itself: it knows the
// shotguns and the brain pile, is small because it ends at the next refill, and takes what follows from the far layer.

import { range, remembered } from "../lists.js";
import { brainsOf, start } from "../rules/position.js";
import { deadly, itemDie } from "../rules/ruleset.js";
import { Origin } from "./origin.js";
import { Arena, cellOf } from "./rows.js";
import { Scratch, Stage } from "./stage.js";

/** @import {Position} from "../rules/position.js" */
/** @import {Rules} from "../rules/ruleset.js" */
/** @import {Situation} from "./origin.js" */
/** @import {Lanes, Layer} from "./stage.js" */
/** @import {States} from "./states.js" */

const MOST_LANES = 28;
const LANES_BELOW = 4; // a rescue and Run Over can take this many brains
const LANES_ABOVE = 18; // a turn seldom gains more than this
const LEVEL = 2e-3; // to play on is not worth it when all that could be gained is this share of what is held
// See `isNear`. A larger near layer would keep the player waiting, and add little. With three lives or more the refill
// is likelier, so more work is worth it.
const MOST_NEAR_WORK = { fewLives: 500, manyLives: 1200 };
const MANY_LIVES = 3;
const BUS_WORK = 4; // times the work, while the bus can be ridden

// One turn is solved at a time, so all share this memory.
const arenas = { far: new Arena(), draft: new Arena(), near: new Arena() };

/** @param {Situation} situation */
function nameOf({ shotguns, item, bus }) {
  return `${shotguns} ${item} ${bus}`;
}

/** Whether a near layer is small enough. Its work is the cups that can follow, in each situation that can.
 * @param {Rules} rules @param {Position} position */
function isNear(rules, { lots, shotguns, item, bus }) {
  const cups = lots.reduce((ways, lot) => ways * (lot.cup + lot.feet + 1), 1);
  const lives = deadly(rules, item) - shotguns;
  const work = cups * lives * (bus === "available" || bus === "riding" ? BUS_WORK : 1);
  return work <= (lives >= MANY_LIVES ? MOST_NEAR_WORK.manyLives : MOST_NEAR_WORK.fewLives);
}

/** @implements {Layer} */
class FarLayer {
  /** @type {Map<string, Stage>} */
  #stages = new Map();
  /** Drafts are made one inside another, and their memory is free once the outermost is done. */
  #drafting = 0;

  /** @param {States} states @param {Lanes} lanes */
  constructor(states, lanes) {
    this.origin = new Origin(states, start(states.rules));
    this.lanes = lanes;
    arenas.far.clear();
  }

  /** A refill leads back into its own stage. A draft of the stage, which forgets the heroes after one roll and
   * stops at a second refill, stands in for that: a player seldom goes far without a new shotgun.
   * @param {Situation} situation @returns {Stage} */
  stage(situation) {
    return remembered(this.#stages, nameOf(situation), () => {
      const { states } = this.origin;
      if (!this.#drafting) arenas.draft.clear();
      this.#drafting += 1;
      const draft = new Stage(this, situation, arenas.draft, null, states.heroless);
      const stage = new Stage(this, situation, arenas.far, () => draft, states.heedless);
      const held = situation.item ? itemDie(states.rules) : -1;
      stage.settleRefills((state) => held < 0 || Object.values(states.lots[state][held]).every((count) => !count));
      this.#drafting -= 1;
      return stage;
    });
  }
}

/** @implements {Layer} */
class NearLayer {
  /** @type {Map<string, Stage>} */
  #stages = new Map();

  /** @param {FarLayer} far @param {Position} position */
  constructor(far, position) {
    this.far = far;
    this.origin = new Origin(far.origin.states, position);
    this.lanes = far.lanes;
    arenas.near.clear();
  }

  /** @param {Situation} situation @returns {Stage} */
  stage(situation) {
    return remembered(
      this.#stages,
      nameOf(situation),
      () => new Stage(this, situation, arenas.near, () => this.far.stage(situation), null),
    );
  }
}

export class SolvedTurn {
  /** @type {FarLayer | null} */
  #far = null;

  /** @param {States} states @param {(brains: number) => number} payoff  never falls as the brains rise */
  constructor(states, payoff) {
    this.states = states;
    this.payoff = payoff;
  }

  /** @param {number} brains */
  #isLevel(brains) {
    const [bust, held, most] = [0, brains, brains + 2 * MOST_LANES].map(this.payoff);
    return most - held < LEVEL * (held - bust);
  }

  /** A far layer with lanes enough for a player who holds so many brains. @param {number} brains */
  #farFor(brains) {
    const lanes = this.#far?.lanes;
    if (this.#far && lanes && lanes.first <= Math.max(brains - LANES_BELOW, 0)) {
      const end = lanes.first + lanes.count;
      if (brains + LANES_ABOVE <= end || this.#isLevel(end)) return this.#far;
    }
    const fitsFromNone = brains + LANES_ABOVE <= MOST_LANES || this.#isLevel(MOST_LANES);
    const first = fitsFromNone ? 0 : brains - LANES_BELOW;
    const count = range(1, MOST_LANES).find((lane) => this.#isLevel(first + lane)) ?? MOST_LANES;
    this.#far = new FarLayer(this.states, { first, count, payoff: this.payoff, scratch: new Scratch(count) });
    return this.#far;
  }

  /** What each position that can follow this one is worth, with best play. It holds until the next call.
   * @param {Position} position @returns {(later: Position) => number} */
  outlookFrom(position) {
    const far = this.#farFor(brainsOf(position));
    const layer = isNear(this.states.rules, position) ? new NearLayer(far, position) : far;
    return (later) => this.#worth(layer, later, "decision");
  }

  /** What a roll about to be drawn is worth by the far layer alone, for when many are wanted. @param {Position} ready */
  roughWorth(ready) {
    return this.#worth(this.#farFor(brainsOf(ready)), ready, "ready");
  }

  /** @param {Layer} layer @param {Position} position @param {"decision" | "ready"} step */
  #worth(layer, position, step) {
    const [{ shotguns, item, bus, lots }, brains] = [position, brainsOf(position)];
    const row = layer.stage({ shotguns, item, bus })[step](this.states.stateOf(lots));
    return this.payoff(brains) + cellOf(row, brains - layer.lanes.first);
  }
}
