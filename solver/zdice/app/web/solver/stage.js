// Bellman's equation for all the states of one situation: so many shotguns, an item or none, and the bus.
//
// A state's value is a row with a lane for each number of brains held. A row holds premiums: what going on is worth
// over stopping. With b brains,
//
//     decision[b] = max(0, going[b] for each legal action)
//     going[b]    = ready[b], of the state that a refill leaves if there is one
//     ready[b]    = the mean of ready[b] over the next die drawn, or with a full hand,
//                   the mean over throws of payoff[b + gain] + decision[b + gain], less payoff[b].
//
// A bus die that leaves the other dice as they fell is thrown after them, as a step of its own, which is less work.
//
// Each is worked out when first needed. That ends, as every move but two takes a die out of play or changes the
// situation: three feet rolled again are a geometric series, and a refill is handed to another stage, `afterRefill`.

import { range, remembered, sum } from "../lists.js";
import { deadly, HAND, handSize, planFor } from "../rules/ruleset.js";
import { addRow, cellOf, EMPTY, raiseTo } from "./rows.js";

/** @import {Action, Bus, Face, Item} from "../rules/ruleset.js" */
/** @import {Arena} from "./rows.js" */
/** @import {Origin, Situation} from "./origin.js" */

/**
 * @typedef {object} Lanes  The brain counts that are solved for. With any other, the player is taken to stop.
 * @property {number} first  the brains of lane 0
 * @property {(brains: number) => number} payoff  a bust is worth as much as no brains
 * @property {number} count
 * @property {Scratch} scratch
 *
 * @typedef {object} Layer  Stages that are solved together.
 * @property {Origin} origin
 * @property {Lanes} lanes
 * @property {(situation: Situation) => Stage} stage
 *
 * @typedef {{step: number, gain: number, chance: number, stage: Stage, busToCome: boolean}} Link
 * @typedef {{thenStopping: Float64Array, links: Link[], again: number}} Throw  The premium of throwing a hand and then
 *   stopping; where the player may go on; and the chance that nothing changes.
 */

/** Rows to add up in, one for each sum under way. */
export class Scratch {
  /** @type {Float64Array[]} */
  #free = [];

  /** @param {number} lanes */
  constructor(lanes) {
    this.lanes = lanes;
  }

  take() {
    const row = this.#free.pop() ?? new Float64Array(this.lanes);
    for (let lane = 0; lane < row.length; lane++) row[lane] = 0;
    return row;
  }

  /** @param {Float64Array} row */
  giveBack(row) {
    this.#free.push(row);
  }
}

export class Stage {
  /** @type {Map<number, Throw>} */
  #throws = new Map();
  /** @type {Map<Bus, Stage>} */
  #neighbours = new Map();
  /** @type {{face: Face, stage: Stage, chance: number}[] | undefined} */
  #busFaces;

  /** @param {Layer} layer @param {Situation} situation @param {Arena} arena
   * @param {(() => Stage) | null} afterRefill  null to value a refill like a stop
   * @param {Int32Array | null} simplified  the state that stands in for each at a decision, to save work */
  constructor(layer, situation, arena, afterRefill, simplified) {
    this.simplified = simplified;
    this.layer = layer;
    this.situation = situation;
    this.arena = arena;
    this.afterRefill = afterRefill;
    this.states = layer.origin.states;
    this.scratch = layer.lanes.scratch;
    this.handSize = handSize(situation.bus);
    const { count, rules } = this.states;
    this.decisions = arena.handles(count);
    this.goings = arena.handles(count);
    this.readies = arena.handles(count);
    this.busDice = arena.handles(situation.bus === "riding" ? count : 0);
    /** By feet and cup. @param {Action} action @param {Bus} bus */
    const plans = (action, bus) =>
      range(0, HAND + 1).map((feet) => range(0, HAND + 1).map((cup) => planFor(rules, action, bus, feet, cup)));
    this.actionPlans = [plans("roll", situation.bus), plans("bus", situation.bus)];
    // Staying on the bus, once the feet are discarded, is like catching it.
    this.ownPlans = situation.bus === "riding" ? plans("bus", "available") : plans("roll", situation.bus);
  }

  /** @param {Float64Array} row  from the scratch, to which it goes back @param {number} length */
  #keep(row, length = row.length) {
    const handle = this.arena.keep(row, length);
    this.scratch.giveBack(row);
    return handle;
  }

  /** As `keep`, without the zeros at its end: with many brains, most states stop. @param {Float64Array} row */
  #keepTrimmed(row) {
    let length = row.length;
    while (length && row[length - 1] <= 0) length--;
    return this.#keep(row, length);
  }

  /** @param {Bus} bus */
  #withBus(bus) {
    if (bus === this.situation.bus) return this;
    return this.#neighbours.get(bus) ?? this.#meet(bus);
  }

  /** @param {Bus} bus */
  #meet(bus) {
    return remembered(this.#neighbours, bus, () => this.layer.stage({ ...this.situation, bus }));
  }

  /** @param {number} state @returns {number} a row's handle, like the methods below */
  decision(state) {
    const known = this.simplified ? this.simplified[state] : state;
    return this.decisions[known] || this.#decide(known);
  }

  /** @param {number} state */
  #decide(state) {
    const { feet, cup, feetless } = this.states;
    const best = this.scratch.take();
    for (const plans of this.actionPlans) {
      const plan = plans[feet[state]][Math.min(cup[state], HAND)];
      if (plan) raiseTo(best, this.#withBus(plan.bus).going(plan.discard ? feetless[state] : state), 1);
    }
    this.decisions[state] = this.#keepTrimmed(best);
    return this.decisions[state];
  }

  /** @param {number} state */
  #planAt(state) {
    return this.ownPlans[this.states.feet[state]][Math.min(this.states.cup[state], HAND)];
  }

  /** @param {number} state @returns {number} */
  going(state) {
    this.goings[state] ||= this.#planAt(state)?.refill ? this.#refill(state) : this.ready(state);
    return this.goings[state];
  }

  /** @param {number} state */
  #refill(state) {
    const plan = this.#planAt(state);
    if (!this.afterRefill || !plan) return EMPTY;
    const [next, total] = [this.afterRefill(), this.scratch.take()];
    for (const refilled of this.layer.origin.refills(state, this.situation, plan)) {
      addRow(total, next.ready(refilled.state), refilled.chance, 0);
    }
    return this.#keep(total);
  }

  /** @param {number} state @returns {number} */
  ready(state) {
    this.readies[state] ||= this.states.feet[state] < this.handSize ? this.#draw(state) : this.#throw(state);
    return this.readies[state];
  }

  /** @param {number} state */
  #draw(state) {
    const { lots, weights, keys, withKey, cup } = this.states;
    const total = this.scratch.take();
    for (let kind = 0; kind < weights.length; kind++) {
      const inCup = lots[state][kind].cup;
      if (!inCup) continue;
      const drawn = withKey[keys[state] - weights[kind].cup + weights[kind].feet];
      addRow(total, this.ready(drawn), inCup / cup[state], 0);
    }
    return this.#keep(total);
  }

  /** @param {number} state */
  #throw(state) {
    const { keys, withKey, hand } = this.states;
    const { thenStopping, links, again } = this.#throws.get(hand[state]) ?? this.#listThrow(hand[state]);
    const total = this.scratch.take();
    for (let lane = 0; lane < total.length; lane++) total[lane] = thenStopping[lane];
    for (let place = 0; place < links.length; place++) {
      const link = links[place];
      const next = withKey[keys[state] + link.step];
      const row = link.busToCome ? link.stage.busDie(next) : link.stage.decision(next);
      if (row !== EMPTY) addRow(total, row, link.chance, link.gain);
    }
    if (again && this.#planAt(state)?.refill) addRow(total, this.decision(state), again, 0);
    else if (again) for (let lane = 0; lane < total.length; lane++) if (total[lane] > 0) total[lane] /= 1 - again;
    return this.#keep(total);
  }

  /** The stage that so many more shotguns, and perhaps an item, lead to; null for a bust.
   * @param {{shotguns: number, item?: Item}} effect */
  #after(effect) {
    if (!effect.shotguns && !effect.item) return this;
    const [shotguns, item] = [this.situation.shotguns + effect.shotguns, this.situation.item ?? effect.item ?? null];
    return shotguns < deadly(this.states.rules, item) ? this.layer.stage({ ...this.situation, shotguns, item }) : null;
  }

  /** @param {number} hand @returns {Throw} */
  #listThrow(hand) {
    const { bus, item } = this.situation;
    const riding = bus === "riding";
    /** @type {Link[]} */
    const links = [];
    let again = 0;
    for (const effect of this.states.effects(hand, "alone", item)) {
      const [{ step, gain, chance }, stage] = [effect, this.#after(effect)];
      if (stage === this && !step && !riding) again += chance;
      else if (stage) links.push({ step, gain, chance, stage, busToCome: riding });
    }
    if (riding) {
      const turning = sum(this.states.rules.bus.filter((face) => face.turnsDice).map((face) => this.#chanceOf(face)));
      for (const effect of this.states.effects(hand, "turning", item)) {
        const [{ step, gain, chance }, stage] = [effect, this.#after(effect)];
        if (stage) links.push({ step, gain, chance: chance * turning, stage, busToCome: false });
      }
    }
    const listed = { thenStopping: this.#thenStopping(hand), links, again };
    this.#throws.set(hand, listed);
    return listed;
  }

  /** @param {Face} busFace */
  #chanceOf(busFace) {
    return busFace.sides / sum(this.states.rules.bus.map((face) => face.sides));
  }

  /** @param {number} hand */
  #thenStopping(hand) {
    const { first, count, payoff } = this.layer.lanes;
    const { shotguns, item, bus } = this.situation;
    /** The chance of each gain in brains; a bust loses them all. @type {Map<number, number>} */
    const gains = new Map();
    for (const effect of this.states.effects(hand, bus === "riding" ? "bus" : "alone", item)) {
      let gain = effect.sign === "run-over" ? effect.gain - 1 : effect.gain;
      if (shotguns + effect.shotguns >= deadly(this.states.rules, item ?? effect.item)) gain = -Infinity;
      gains.set(gain, (gains.get(gain) ?? 0) + effect.chance);
    }
    const premiums = new Float64Array(count);
    for (const [gain, chance] of gains) {
      for (let lane = 0; lane < count; lane++) {
        premiums[lane] += chance * (payoff(Math.max(first + lane + gain, 0)) - payoff(first + lane));
      }
    }
    return premiums;
  }

  /** The premium of going on after a bus die that is yet to be thrown, over the faces that turn no other die.
   * @param {number} state */
  busDie(state) {
    return this.busDice[state] || this.#throwBus(state);
  }

  /** @param {number} state */
  #throwBus(state) {
    this.#busFaces ??= this.states.rules.bus.flatMap((face) => {
      const stage = face.sign === "run-over" ? this.#withBus("gone") : this.#after(face);
      return stage && !face.turnsDice && face.sign !== "stop" ? { face, stage, chance: this.#chanceOf(face) } : [];
    });
    const total = this.scratch.take();
    for (const { face, stage, chance } of this.#busFaces) {
      if (face.sign) stage.#addRunOver(total, state, chance);
      else addRow(total, stage.decision(state), chance, face.brains);
    }
    this.busDice[state] = this.#keepTrimmed(total);
    return this.busDice[state];
  }

  /** Add the premium of going on once a brain is given up, by the brains held before that.
   * @param {Float64Array} total @param {number} state @param {number} chance */
  #addRunOver(total, state, chance) {
    const { keys, withKey } = this.states;
    const withoutToken = this.decision(state);
    const best = this.scratch.take();
    addRow(best, withoutToken, 1, 0);
    for (const given of this.layer.origin.givenBack(state, this.situation.item)) {
      raiseTo(best, this.decision(withKey[keys[state] + given.step]), given.chance);
    }
    if (this.layer.lanes.first === 0) total[0] += chance * cellOf(withoutToken, 0); // there was no brain to lose
    for (let lane = 1; lane < total.length; lane++) total[lane] += chance * best[lane - 1];
    this.scratch.giveBack(best);
  }

  /** Work out every row that `afterRefill` bears on, so that it is never needed again.
   * @param {(state: number) => boolean} possible */
  settleRefills(possible) {
    for (let state = 0; state < this.states.count; state++) {
      if (this.#planAt(state)?.refill && possible(state)) this.going(state);
    }
    this.afterRefill = null;
  }
}
