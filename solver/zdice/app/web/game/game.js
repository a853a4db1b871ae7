// A game under way: its moves, with undo and redo, saved after every change.

import { loadCatalogue, loadRules } from "../data.js";
import { Refusal, withSettings } from "../rules/ruleset.js";
import { afterMove, firstMoment } from "./moments.js";
import { loadGame, saveGame, saveSetup } from "./store.js";

/** @import {Rules} from "../rules/ruleset.js" */
/** @import {Advisor} from "../solver/advisor.js" */
/** @import {Moment, Move} from "./moments.js" */
/** @import {Saved, Setup} from "./store.js" */

/** Start a game, and return its id. @param {Setup} setup */
export async function startGame(setup) {
  const rules = await loadRules(setup.set);
  const fingerprint = rules.fingerprints[setup.set === "house" ? rules.settings.refill : setup.settings.refill];
  const id = Date.now().toString(36) + Math.random().toString(36).slice(2, 5);
  const { set, settings, players, mode, practice } = setup;
  saveSetup({ set, settings, players, mode, practice });
  saveGame({ id, set, fingerprint, settings, players, mode, practice, changed: Date.now(), moves: [], undone: [] });
  return id;
}

/** @param {string} id */
export async function openGame(id) {
  const saved = loadGame(id);
  if (!saved) throw new Refusal("that game is not in this browser, or was saved by a newer version of the app");
  // The fingerprint tells the refill, and finds the set even if it was once offered as a house set.
  const { sets } = await loadCatalogue();
  for (const { id, fingerprints } of [...sets.filter(({ id }) => id === saved.set), ...sets]) {
    const refill = Object.keys(fingerprints).find((refill) => fingerprints[refill] === saved.fingerprint);
    if (refill) return new Game(withSettings(await loadRules(id), { ...saved.settings, refill }), saved);
  }
  throw new Refusal("that game was played with a different house set");
}

export class Game {
  /** @param {Rules} rules @param {Saved} saved */
  constructor(rules, saved) {
    this.rules = rules;
    this.saved = saved;
    /** One before the first move, and one after each. */
    this.moments = this.#replayed();
  }

  #replayed() {
    const moments = [firstMoment(this.rules, this.saved.players.length)];
    for (const move of this.saved.moves) moments.push(afterMove(this.rules, moments[moments.length - 1], move));
    return moments;
  }

  get now() {
    return this.moments[this.moments.length - 1];
  }

  get players() {
    return this.saved.players;
  }

  /** Who is on turn. */
  get player() {
    return this.players[this.now.standing.seat];
  }

  get isOver() {
    return this.now.standing.winners.length > 0;
  }

  /** Take up what another tab has saved since, and return whether there was anything. */
  catchUp() {
    const saved = loadGame(this.saved.id);
    if (!saved || saved.changed === this.saved.changed) return false;
    this.saved = saved;
    this.moments = this.#replayed();
    return true;
  }

  /** @param {Partial<Saved>} changes */
  save(changes = {}) {
    this.saved = { ...this.saved, ...changes, changed: Math.max(Date.now(), this.saved.changed + 1) };
    saveGame(this.saved);
  }

  /** @param {Move} move */
  #push(move) {
    this.moments.push(afterMove(this.rules, this.now, move));
    this.saved.moves.push(move);
  }

  /** @param {...Move} moves */
  play(...moves) {
    for (const move of moves) this.#push(move);
    this.save({ undone: [] });
  }

  /** Take back the action picked, which binds nobody until a die is tapped. */
  unpick() {
    while (this.saved.moves.at(-1)?.type === "pick" && this.now.picked) {
      this.saved.moves.pop();
      this.moments.pop();
    }
    this.save({ undone: [] });
  }

  /** In practice, undo and redo go from one of the player's own decisions to another. */
  get #isBetweenTaps() {
    return !this.saved.practice || this.isOver || (!this.player.bot && !this.now.tapped.length);
  }

  undo() {
    const { moves, undone } = this.saved;
    while (moves.length) {
      undone.push(...moves.splice(-1));
      this.moments.pop();
      if (this.#isBetweenTaps) break;
    }
    this.save();
  }

  redo() {
    const { undone } = this.saved;
    while (undone.length) {
      this.#push(undone.splice(-1)[0]);
      if (this.#isBetweenTaps) break;
    }
    this.save();
  }

  /** Each move, between the moments before and after it. */
  get steps() {
    return this.saved.moves.map((move, at) => ({ before: this.moments[at], move, after: this.moments[at + 1] }));
  }

  /** A player alone has nobody to beat, and plays for brains. @param {Moment} moment */
  objectiveAt({ standing }) {
    return this.players.length > 1 ? { standing } : {};
  }

  /** @param {Advisor} advisor @param {Moment} moment */
  adviceAt(advisor, moment) {
    return advisor.ask(this.rules, "advice", moment.position, this.objectiveAt(moment), moment.losses.length > 0);
  }
}
