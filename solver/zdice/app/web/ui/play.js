// Playing a game: what each tap does, and when the solver is asked.

import { actedOut, botMoves } from "../game/bots.js";
import { chancesAt } from "../game/judge.js";
import { afterMove, isFreshTurn } from "../game/moments.js";
import { storeEvents } from "../game/store.js";
import { keepScreenOn } from "../install.js";
import { isStart } from "../rules/position.js";
import { Refusal } from "../rules/ruleset.js";
import { playAgain } from "./again.js";
import { correctScores } from "./corrections.js";
import { showGameMenu } from "./game-menu.js";
import { PlayView } from "./play-view.js";
import { markOf, mayGoAhead } from "./tutor.js";
import { showWhy } from "./why.js";
import { sentence } from "./words.js";

/** @import {Game} from "../game/game.js" */
/** @import {Moment, Move} from "../game/moments.js" */
/** @import {Advice} from "../solver/advice.js" */
/** @import {Advisor} from "../solver/advisor.js" */
/** @import {Mark} from "./tutor.js" */

/** @typedef {{advice?: Advice, chances?: number[], failure?: string}} Known */

const BOT_PAUSE = 1100; // milliseconds in which to see each of the opponent's rolls

class Play {
  /** The solver's answers about the moment shown. @type {Known} */
  #known = {};
  /** The moment that they are about. @type {Moment | undefined} */
  #asked;
  /** The position at which a hint was asked for, and the turn whose way of entry was switched. */
  #hinted = {};
  #switched = {};
  /** @type {Mark | null} */
  #mark = null;
  /** The mark stands until the game is changed in any way but by the opponent. */
  #marked = 0;
  /** Taps are dealt with in order, as some must wait for the solver. @type {Promise<unknown>} */
  #taps = Promise.resolve();
  /** Counts the warnings that were heeded. */
  #secondThoughts = 0;
  #botTimer = 0;

  /** @param {Game} game @param {Advisor} advisor @param {AbortSignal} left */
  constructor(game, advisor, left) {
    this.game = game;
    this.advisor = advisor;
    this.left = left;
    this.view = new PlayView(game, {
      move: (move) => this.#inTurn(() => this.#move(move)),
      undo: () => this.#inTurn(() => game.undo(), false),
      redo: () => this.#inTurn(() => game.redo(), false),
      menu: () => showGameMenu(game, () => this.update()),
      scores: () => correctScores(game, () => this.update()),
      bigWord: () => this.#bigWord(),
      why: () => this.#why(),
      switchPad: () => {
        this.#switched = this.#switched === game.now.standing ? {} : game.now.standing;
        this.update();
      },
      again: () => playAgain(game, advisor),
    });
    storeEvents.addEventListener("game", () => game.catchUp() && this.update(), { signal: left });
    window.addEventListener("keydown", (event) => this.#key(event), { signal: left });
    this.update();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || document.querySelector("dialog"))
      return;
    event.preventDefault();
    (event.shiftKey ? this.view.redo : this.view.undo).click();
  }

  /** A tap that has had to wait is dropped if what it was aimed at has gone.
   * @param {() => unknown} act @param {boolean} isAimed  false for one that means the same at any time */
  #inTurn(act, isAimed = true) {
    const aim = () => isAimed && `${this.view.node.dataset.scene} ${this.#secondThoughts}`;
    const aimed = aim();
    this.#taps = this.#taps
      .then(() => aim() === aimed && act())
      .catch((error) => error instanceof Refusal || reportError(error))
      .then(() => this.update());
  }

  /** @param {Move} move */
  async #move(move) {
    const { game } = this;
    const { rules, now, saved, player } = game;
    if (player.bot) return;
    if (move.type === "pick" && move.action === now.picked) return game.unpick();
    afterMove(rules, now, move); // to refuse it before anything is asked
    const warning = saved.mode === "mistakes" && player.advised;
    const judged = (warning || saved.practice) && !isStart(rules, now.position);
    const advice = judged ? await game.adviceAt(this.advisor, now).catch(() => null) : null;
    if (game.now !== now || this.left.aborted) return;
    if (advice && warning && !(await mayGoAhead(game, advice, move))) this.#secondThoughts += 1;
    else if (game.now !== now) return;
    else if (!saved.practice) game.play([move]);
    else if (move.type === "pick") this.#practise(advice, move.action, actedOut(rules, now, move.action));
    else if (move.type === "loss") this.#practise(advice, move.name, [move]);
  }

  /** Mark a choice, and carry it out. @param {Advice | null} advice @param {string} choice @param {Move[]} moves */
  #practise(advice, choice, moves) {
    this.#mark = advice && markOf(this.game, advice, choice);
    this.game.play(moves);
    this.#marked = this.game.saved.changed;
  }

  /** It does what it says; or if the advice is hidden, it shows that. */
  #bigWord() {
    const [{ now }, { advice }] = [this.game, this.#known];
    if (!this.#mayShowAdvice || !advice) {
      this.#hinted = now.position;
      this.#draw();
    } else if (advice.giveUp) this.view.controls.move({ type: "loss", name: advice.giveUp });
    else if (advice.best !== now.picked) this.view.controls.move({ type: "pick", action: advice.best });
  }

  #why() {
    const { now } = this.game;
    if (this.#known.advice) showWhy(this.#known.advice, now.position, this.game.objectiveAt(now));
  }

  get #byTotal() {
    const { rules, now, player, saved } = this.game;
    const switched = this.#switched === now.standing;
    return !saved.practice && isFreshTurn(rules, now) && player.advised === switched;
  }

  get #mayShowAdvice() {
    const { saved, player, now } = this.game;
    return (player.advised && saved.mode === "always") || this.#hinted === now.position;
  }

  #draw() {
    const { advice = null, chances = null, failure = "" } = this.#known;
    const wanted = this.#mayShowAdvice && !this.#byTotal && !this.game.isOver;
    const thinking = wanted && !advice && !failure;
    this.view.draw({
      advice: wanted ? advice : null,
      thinking,
      hinted: this.#hinted === this.game.now.position,
      chances,
      byTotal: this.#byTotal,
      mark: this.#marked === this.game.saved.changed ? this.#mark : null,
      failure,
    });
  }

  update() {
    if (this.left.aborted) return;
    if (this.game.isDeleted) {
      dispatchEvent(new HashChangeEvent("hashchange")); // which says that it cannot be opened
      return;
    }
    const { now } = this.game;
    if (now.position !== this.#asked?.position || now.standing !== this.#asked.standing) {
      this.#known = {};
      this.advisor.dropWaiting();
    }
    this.#asked = now;
    this.#consult(this.#known); // first, so that the solver works while the screen is drawn
    this.#draw();
    clearTimeout(this.#botTimer);
    if (this.game.player.bot && !this.game.isOver) this.#botTimer = setTimeout(() => this.#playBot(now), BOT_PAUSE);
  }

  /** Asking at the start of a turn has it solved while the first dice are being rolled.
   * @param {Known} known */
  #consult(known) {
    const { game, advisor } = this;
    const { now } = game;
    const isCurrent = () => known === this.#known && !this.left.aborted;
    // Drawing takes longer than most answers do, so each draws only what it has changed.
    const chances = async () => {
      if (game.isAlone || game.isOver || known.chances) return;
      known.chances = await chancesAt(game, advisor, now);
      if (isCurrent()) this.view.drawScores(known.chances);
    };
    const advice = async () => {
      if (game.isOver || this.#byTotal || known.advice) return;
      known.advice = await game.adviceAt(advisor, now);
      if (isCurrent()) this.#draw();
    };
    for (const work of [chances(), advice()]) {
      work.catch((error) => {
        known.failure = sentence(`there is no advice: ${error.message}`);
        if (isCurrent()) this.#draw();
      });
    }
    if (isFreshTurn(game.rules, now) && !this.#byTotal) advisor.prepare(game.rules, game.objectiveAt(now));
  }

  /** @param {Moment} moment */
  async #playBot(moment) {
    if (this.left.aborted || document.hidden) return;
    const moves = await botMoves(this.game, this.advisor).catch(() => null);
    this.#inTurn(() => {
      // It waits while a sheet is open. Either way, its timer is set again.
      if (!moves || this.left.aborted || this.game.now !== moment || document.querySelector("dialog")) return;
      const keepsMark = this.#mark?.grade && this.#marked === this.game.saved.changed; // so that a mistake can be read
      this.game.play(moves);
      if (keepsMark) this.#marked = this.game.saved.changed;
    }, false);
  }
}

/** @param {Game} game @param {Advisor} advisor @param {AbortSignal} left @param {boolean} joining  a game under way */
export function playScreen(game, advisor, left, joining) {
  const play = new Play(game, advisor, left);
  keepScreenOn(true);
  left.addEventListener("abort", () => keepScreenOn(false));
  document.addEventListener("visibilitychange", () => play.update(), { signal: left });
  if (joining) {
    history.replaceState(null, "", `#game/${game.saved.id}`);
    play.view.node.addEventListener("shown", () => correctScores(game, () => play.update()));
  }
  return play.view.node;
}
