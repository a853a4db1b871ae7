// A game under way: its moves, with undo and redo, saved after every change.

import { loadCatalogue, loadRules } from "../data.js";
import { range } from "../lists.js";
import { Refusal, withSettings } from "../rules/ruleset.js";
import { afterMove, firstMoment } from "./moments.js";
import { keepRules, keptRules, loadGame, saveGame, saveSetup } from "./store.js";

/** @import {Rules} from "../rules/ruleset.js" */
/** @import {Advisor} from "../solver/advisor.js" */
/** @import {Moment, Move} from "./moments.js" */
/** @import {Saved, Setup} from "./store.js" */

/** @typedef {Pick<Saved, "set" | "fingerprint" | "settings">} Named  How something stored names its rules. */

/** The fingerprint tells the refill, and finds the set even if it was once offered as a house set.
 * @param {Named} named */
export async function rulesNamed({ set, fingerprint, settings }) {
  /** @param {{fingerprints: Record<string, string>}} rules */
  const refillOf = ({ fingerprints }) => Object.keys(fingerprints).find((one) => fingerprints[one] === fingerprint);
  const { sets } = await loadCatalogue();
  const offered = [...sets.filter(({ id }) => id === set), ...sets].find(refillOf);
  const kept = set === "house" && offered?.id !== "house" ? keptRules(fingerprint) : null;
  const rules = kept ?? (offered && (await loadRules(offered.id)));
  if (!rules) throw new Refusal("that game needs the house set that it was played with, which this app does not have");
  if (offered?.id === "house") keepRules(fingerprint, rules);
  return withSettings(rules, { ...settings, refill: refillOf(rules) });
}

/** @param {Setup} setup @returns {Promise<Setup & Named>} */
export async function withFingerprint(setup) {
  const { fingerprints, settings } = await loadRules(setup.set);
  return { ...setup, fingerprint: fingerprints[setup.set === "house" ? settings.refill : setup.settings.refill] };
}

/** Start a game, and return its id. @param {Setup & Named} setup @param {Advisor} advisor @param {number[]} seats */
export async function startGame(setup, advisor, seats = range(0, setup.players.length)) {
  const { set, fingerprint, settings, players, mode, practice, evenSeats } = setup;
  const rules = await rulesNamed(setup);
  const scores = evenSeats && seats.length > 1 ? await advisor.ask(rules, "headStart", seats.length) : [];
  /** @type {Move[]} */
  const moves = scores.some(Boolean) ? [{ type: "scores", scores, seat: 0 }] : [];
  const id = Date.now().toString(36) + Math.random().toString(36).slice(2, 5);
  const chosen = { set, settings, mode, practice, evenSeats };
  saveSetup({ ...chosen, players: seats.map((player) => ({ ...players[player], wins: undefined })) });
  saveGame({ ...chosen, id, fingerprint, players, seats, changed: Date.now(), moves, undone: [] });
  return id;
}

/** @param {string} id */
export async function openGame(id) {
  const saved = loadGame(id);
  if (!saved) throw new Refusal("that game has been deleted, is not in this browser, or is from a newer version");
  return new Game(await rulesNamed(saved), saved);
}

export class Game {
  /** Another tab has deleted it. */
  isDeleted = false;

  /** @param {Rules} rules @param {Saved} saved */
  constructor(rules, saved) {
    this.rules = rules;
    this.saved = saved;
    /** One before the first move, and one after each. */
    this.moments = this.#replayed();
  }

  #replayed() {
    const moments = [firstMoment(this.rules, this.saved.seats)];
    for (const move of this.saved.moves) moments.push(afterMove(this.rules, moments[moments.length - 1], move));
    return moments;
  }

  get now() {
    return this.moments[this.moments.length - 1];
  }

  /** All who have come tonight, by their numbers. */
  get players() {
    return this.saved.players;
  }

  /** Who is on turn. */
  get player() {
    return this.players[this.now.seats[this.now.standing.seat]];
  }

  /** The names by seat. @param {Moment} moment */
  namesAt({ seats }) {
    return seats.map((player) => this.players[player].name);
  }

  get isOver() {
    return this.now.standing.winners.length > 0;
  }

  /** A player alone has nobody to beat, and plays for brains. */
  get isAlone() {
    return this.saved.seats.length === 1;
  }

  /** The last score of each who has had a seat: those at the table, and then those who have left. */
  get scores() {
    const all = this.moments.flatMap(({ seats, standing }) =>
      seats.map((player, seat) => /** @type {const} */ ([player, standing.scores[seat]])),
    );
    return new Map([...all.slice(-this.now.seats.length), ...all]);
  }

  /** The players, with this game counted among their wins. */
  get tally() {
    const winners = this.now.standing.winners.map((seat) => this.now.seats[seat]);
    return this.players.map((player, at) => ({ ...player, wins: (player.wins ?? 0) + Number(winners.includes(at)) }));
  }

  /** Take up what another tab has done since, and return whether there was anything. */
  catchUp() {
    const saved = loadGame(this.saved.id);
    this.isDeleted = !saved;
    if (!saved || saved.changed === this.saved.changed) return this.isDeleted;
    this.saved = saved;
    this.moments = this.#replayed();
    return true;
  }

  /** Every change goes through here, so that none can write over another tab's.
   * @param {() => void} act @param {Partial<Saved>} changes */
  #change(act, changes = {}) {
    if (this.catchUp()) throw new Refusal("the game has been changed in another tab");
    act();
    this.saved = { ...this.saved, ...changes, changed: Math.max(Date.now(), this.saved.changed + 1) };
    saveGame(this.saved);
  }

  /** @param {Partial<Pick<Saved, "mode" | "players">>} changes */
  save(changes) {
    this.#change(() => {}, changes);
  }

  /** @param {Move} move */
  #push(move) {
    this.moments.push(afterMove(this.rules, this.now, move));
    this.saved.moves.push(move);
  }

  /** @param {Move[]} moves @param {Partial<Pick<Saved, "players">>} changes */
  play(moves, changes = {}) {
    const pushAll = () => {
      for (const move of moves) this.#push(move);
    };
    this.#change(pushAll, { ...changes, undone: [] });
  }

  /** Take back the action picked, which binds nobody until a die is tapped. */
  unpick() {
    const takeBack = () => {
      while (this.saved.moves.at(-1)?.type === "pick" && this.now.picked) {
        this.saved.moves.pop();
        this.moments.pop();
      }
    };
    this.#change(takeBack, { undone: [] });
  }

  /** In practice, undo and redo go from one of the player's own decisions to another. */
  get #isBetweenTaps() {
    return !this.saved.practice || this.isOver || (!this.player.bot && !this.now.tapped.length);
  }

  undo() {
    this.#change(() => {
      while (this.saved.moves.length) {
        this.saved.undone.push(...this.saved.moves.splice(-1));
        this.moments.pop();
        if (this.#isBetweenTaps) break;
      }
    });
  }

  redo() {
    this.#change(() => {
      while (this.saved.undone.length) {
        this.#push(this.saved.undone.splice(-1)[0]);
        if (this.#isBetweenTaps) break;
      }
    });
  }

  /** Each move, between the moments before and after it. */
  get steps() {
    return this.saved.moves.map((move, at) => ({ before: this.moments[at], move, after: this.moments[at + 1] }));
  }

  /** @param {Moment} moment */
  objectiveAt({ standing }) {
    return this.isAlone ? {} : { standing };
  }

  /** @param {Advisor} advisor @param {Moment} moment */
  adviceAt(advisor, moment) {
    return advisor.ask(this.rules, "advice", moment.position, this.objectiveAt(moment), moment.losses.length > 0);
  }
}
