// The screen in play. Each part has a fixed place and size, so nothing moves under the finger.

import { isFreshTurn, openActions, openKeys } from "../game/moments.js";
import { isStart } from "../rules/position.js";
import { actionButtons, adviceBox, captionOf } from "./advice.js";
import { die } from "./dice.js";
import { backLink, button, element, enable, fill, heading, iconButton, refill } from "./dom.js";
import { changeScene } from "./guard.js";
import { hand } from "./hand.js";
import { announcement, whatHappened, whatNext } from "./instructions.js";
import { keypad } from "./keypad.js";
import { feltPad, lossesPad, resultPad, totalsPad } from "./pads.js";
import { piles } from "./piles.js";
import { scoreboard } from "./scoreboard.js";
import { listed, lossPhrase, measureOf, plural, roundText } from "./words.js";

/** @import {Game} from "../game/game.js" */
/** @import {Move} from "../game/moments.js" */
/** @import {Action} from "../rules/ruleset.js" */
/** @import {Advice} from "../solver/advice.js" */
/** @import {Mark} from "./tutor.js" */

/**
 * @typedef {Record<"undo" | "redo" | "menu" | "scores" | "bigWord" | "why" | "switchPad" | "again", () => unknown>
 *   & {move: (move: Move) => unknown}} Controls
 * @typedef {object} Extras  What is shown besides the game itself.
 * @property {Advice | null} advice  if it is ready, and may be shown
 * @property {boolean} hinted  advice has been asked for
 * @property {boolean} thinking  advice is on its way
 * @property {number[] | null} chances
 * @property {boolean} byTotal  the turn is entered as one number
 * @property {Mark | null} mark  on the last decision, in practice
 * @property {string} failure  of the solver
 */

// The letters that fit the message's three lines: beside the last roll's dice, and without them.
const MOST_BESIDE_DICE = 105;
const MOST_IN_FULL_SIZE = 150;

export class PlayView {
  /** What the pad was last filled for. @type {unknown} */
  #padShows;
  /** What a tap would now mean depends on these; see guard.js. @type {unknown[]} */
  #scene = [];

  /** @param {Game} game @param {Controls} controls */
  constructor(game, controls) {
    this.game = game;
    this.controls = controls;
    this.title = heading("");
    this.undo = iconButton("undo", "Undo", controls.undo);
    this.redo = iconButton("redo", "Redo", controls.redo);
    for (const control of [this.undo, this.redo]) control.toggleAttribute("data-repeats");
    this.scoreboard = scoreboard(controls.scores);
    this.piles = element("div.piles");
    this.advice = adviceBox(controls.bigWord, controls.why);
    this.hand = element("div.hand", { role: "group", "aria-label": "In hand" });
    this.actions = actionButtons(game.rules, (action) => controls.move({ type: "pick", action }));
    this.switchPad = button(".action", controls.switchPad, {});
    this.message = element("p.message");
    this.spoken = element("p.unseen", { role: "status" });
    this.pad = element("div.pad");
    this.keypad = keypad(game.rules, (key) => controls.move({ type: "die", key }));
    this.totals = totalsPad((score) => controls.move({ type: "total", score }));
    this.choices = element("div.choices", {}, this.actions.node, this.switchPad);
    this.node = element(
      game.saved.practice ? "main.play.practice" : "main.play",
      {},
      element(
        "header.bar",
        {},
        backLink("#home", "Home"),
        this.title,
        this.undo,
        this.redo,
        iconButton("more", "Menu", controls.menu),
      ),
      this.scoreboard.node,
      this.piles,
      element("div.now", {}, this.advice.node, this.advice.why, this.hand),
      this.choices,
      this.message,
      this.pad,
      this.spoken,
    );
  }

  /** @param {Extras} extras */
  draw(extras) {
    const { rules, now, saved, player } = this.game;
    const shown = extras.advice && { advice: extras.advice, measure: measureOf(this.game.objectiveAt(now)) };
    const action = this.#actionInView(extras.advice);
    this.#drawTitle();
    enable(this.undo, saved.moves.length > 0);
    enable(this.redo, saved.undone.length > 0);
    this.drawScores(extras.chances);
    fill(this.piles, piles(rules, now.position));
    this.#drawAdvice(extras);
    fill(this.hand, hand(rules, now, action));
    const open = player.bot ? [] : openActions(rules, { ...now, picked: null });
    this.actions.update(open, now.picked, now.losses.length ? null : shown);
    const switchable = isFreshTurn(rules, now) && !saved.practice;
    this.actions.node.hidden = switchable || this.game.isOver;
    this.switchPad.hidden = !switchable;
    fill(this.switchPad, extras.byTotal ? "Tap the dice instead" : "Give the turn’s total instead");
    this.#drawMessage(extras, action);
    this.#drawPad(extras.byTotal, shown);
    const scene = [now.standing, now.losses.length ? "losses" : this.#padShows, extras.hinted];
    if (scene.some((part, at) => part !== this.#scene[at])) changeScene(this.node);
    this.#scene = scene;
  }

  /** @param {number[] | null} chances */
  drawScores(chances) {
    this.scoreboard.update(this.game.namesAt(this.game.now), this.game.now, chances);
  }

  /** The action that the hand and the instructions are for: the only one left, or else the one advised.
   * @param {Advice | null} advice */
  #actionInView(advice) {
    const open = openActions(this.game.rules, this.game.now);
    return open.length === 1 ? open[0] : (open.find((action) => action === advice?.best) ?? null);
  }

  #drawTitle() {
    const { now, rules, player, isOver } = this.game;
    const [{ closing }, round] = [now.standing, roundText(rules.settings, now.standing)];
    const turn = player.name === "You" ? "Your turn" : `${player.name}’s turn`;
    fill(
      this.title,
      element("span", {}, isOver ? "Game over" : turn),
      " ",
      !isOver && element(closing.length ? "small.urgent" : "small", {}, round),
    );
  }

  #drawWinners() {
    const { winners, scores } = this.game.now.standing;
    const names = winners.map((seat) => this.game.namesAt(this.game.now)[seat]);
    const wins = names[0] === "You" ? "win" : "wins";
    const verb = names.length > 1 ? "share the win" : wins;
    this.advice.say(listed(names), `${verb} with ${plural(Math.max(...scores), "brain")}`);
  }

  /** @param {Extras} extras */
  #drawAdvice({ advice, thinking, byTotal }) {
    const { now, rules, player, isOver } = this.game;
    this.node.classList.toggle("over", isOver);
    this.hand.hidden = isOver || byTotal;
    this.advice.why.hidden = !(advice || thinking);
    if (isOver) this.#drawWinners();
    else if (byTotal) this.advice.say(player.name, "How did the turn end?");
    else if (advice?.giveUp) this.advice.say("Run Over", `Give up ${lossPhrase(advice.giveUp)}`, true);
    else if (advice)
      this.advice.show(advice.best, advice.best === "stop" ? "Tap to bank" : captionOf(advice, now.position.bus));
    else if (player.bot) this.advice.say(player.name, "is playing");
    else if (isStart(rules, now.position)) this.advice.say("Roll", "three new dice");
    else if (thinking) this.advice.say("…", "Thinking");
    else this.advice.say("Your call", "Tap for a hint", true);
    if (advice?.giveUp) enable(this.advice.why, true);
  }

  /** @param {Extras} extras @param {Action | null} action */
  #drawMessage({ mark, failure, byTotal, advice, thinking }, action) {
    const { rules, now, players, saved, isOver } = this.game;
    const said = whatHappened(rules, players, now);
    if (!saved.practice && !isOver && !byTotal && !now.losses.length) {
      said.push(...whatNext(rules, now.position, action));
    }
    const alarm = isFreshTurn(rules, now) ? announcement(this.game.namesAt(now), now) : "";
    const words = failure || said.join(" ");
    const length = words.length + alarm.length + (mark?.text.length ?? 0);
    const roll = saved.practice || length > MOST_BESIDE_DICE ? [] : (now.rolled?.roll ?? []);
    const dice = roll.map((key) => die(rules, key));
    const marked = mark && element("b.mark", { "data-grade": mark.grade ?? "Best" }, mark.text, " ");
    fill(
      this.message,
      dice.length > 0 && element("span.rolled", {}, dice),
      element(
        length > MOST_IN_FULL_SIZE ? "span.dense" : "span",
        {},
        alarm && element("b.alarm", {}, alarm),
        " ",
        marked,
        words,
      ),
    );
    const news = [alarm, mark?.text, words, advice && this.advice.node.textContent].filter(Boolean).join(" ");
    if (!thinking && !now.tapped.length && this.spoken.textContent !== news) fill(this.spoken, news);
  }

  /** @param {boolean} byTotal @param {Parameters<typeof lossesPad>[3]} shown */
  #drawPad(byTotal, shown) {
    const { rules, now, saved, player, isOver } = this.game;
    /** @param {unknown} subject @param {() => HTMLElement} make */
    const show = (subject, make) => {
      if (subject !== this.#padShows) refill(this.pad, make());
      this.#padShows = subject;
    };
    if (isOver) show(saved, () => resultPad(this.game, this.controls.again));
    else if (now.losses.length && !player.bot) {
      show(shown?.advice ?? now.losses, () =>
        lossesPad(rules, now.losses, (name) => this.controls.move({ type: "loss", name }), shown),
      );
    } else if (saved.practice) show(now.rolled ?? "cup", () => feltPad(rules, now.rolled?.roll));
    else if (byTotal) show("totals", () => this.totals);
    else {
      const open = openKeys(rules, now);
      this.keypad.allow((key) => open.has(key));
      show("keypad", () => this.keypad.node);
    }
  }
}
