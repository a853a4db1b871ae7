// The screen in play. Each part has a fixed place and size, so nothing moves under the finger.

import { isFreshTurn, openActions, openKeys } from "../game/moments.js";
import { repeat } from "../lists.js";
import { prepare, readKey } from "../rules/play.js";
import { diceIn } from "../rules/position.js";
import { HAND } from "../rules/ruleset.js";
import { actionButtons, adviceBox, captionOf } from "./advice.js";
import { blankDie, die } from "./dice.js";
import { backLink, button, element, enable, fill, heading, iconButton, refill } from "./dom.js";
import { whatHappened, whatNext } from "./instructions.js";
import { keypad } from "./keypad.js";
import { feltPad, lossesPad, resultPad, totalsPad } from "./pads.js";
import { piles } from "./piles.js";
import { scoreboard } from "./scoreboard.js";
import { listed, measureOf, plural } from "./words.js";

/** @import {Game} from "../game/game.js" */
/** @import {Move} from "../game/moments.js" */
/** @import {Action} from "../rules/ruleset.js" */
/** @import {Advice} from "../solver/advice.js" */
/** @import {Mark} from "./tutor.js" */

/**
 * @typedef {Record<"undo" | "redo" | "menu" | "scores" | "why" | "switchPad" | "again", () => unknown>
 *   & {move: (move: Move) => unknown}} Controls
 * @typedef {object} Extras  What is shown besides the game itself.
 * @property {Advice | null} advice  if it is ready, and may be shown
 * @property {boolean} thinking  advice is on its way
 * @property {number[] | null} chances
 * @property {boolean} byTotal  the turn is entered as one number
 * @property {Mark | null} mark  on the last decision, in practice
 * @property {string} failure  of the solver
 */

export class PlayView {
  /** What the pad was last filled for. @type {unknown} */
  #padShows;

  /** @param {Game} game @param {Controls} controls */
  constructor(game, controls) {
    this.game = game;
    this.controls = controls;
    this.title = heading("");
    this.undo = iconButton("undo", "Undo", controls.undo);
    this.redo = iconButton("redo", "Redo", controls.redo);
    this.scoreboard = scoreboard(game, controls.scores);
    this.piles = element("div.piles");
    this.advice = adviceBox(controls.why);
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
      element("div.now", {}, this.advice.node, this.hand),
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
    this.scoreboard.update(now.standing, extras.chances);
    fill(this.piles, piles(rules, now.position));
    this.#drawAdvice(extras);
    fill(this.hand, this.#handDice(action));
    const open = player.bot ? [] : openActions(rules, { ...now, picked: null });
    this.actions.update(open, now.picked, now.losses.length ? null : shown);
    const switchable = isFreshTurn(rules, now) && !saved.practice;
    this.actions.node.hidden = switchable || this.game.isOver;
    this.switchPad.hidden = !switchable;
    fill(this.switchPad, extras.byTotal ? "Tap the dice instead" : "Give the turn’s total instead");
    this.#drawMessage(extras, action);
    this.#drawPad(extras.byTotal, shown);
  }

  /** The action that the hand and the instructions are for: the only one left, or else the one advised.
   * @param {Advice | null} advice */
  #actionInView(advice) {
    const open = openActions(this.game.rules, this.game.now);
    return open.length === 1 ? open[0] : (open.find((action) => action === advice?.best) ?? null);
  }

  #drawTitle() {
    const { now, rules, player, isOver } = this.game;
    const { closing, tiebreak } = now.standing;
    const round = tiebreak ? "Tiebreak" : closing.length ? "Final round" : `Target ${rules.settings.target}`;
    const turn = player.name === "You" ? "Your turn" : `${player.name}’s turn`;
    fill(
      this.title,
      element("span", {}, isOver ? "Game over" : turn),
      " ",
      !isOver && element(closing.length ? "small.urgent" : "small", {}, round),
    );
  }

  /** @param {Extras} extras */
  #drawAdvice({ advice, thinking, byTotal }) {
    const { now, rules, players, player, isOver } = this.game;
    const winners = now.standing.winners.map((seat) => players[seat].name);
    this.node.classList.toggle("over", isOver);
    this.hand.hidden = isOver || byTotal;
    if (isOver) {
      const wins = winners.length > 1 ? "share the win" : winners[0] === "You" ? "win" : "wins";
      this.advice.say(listed(winners), `${wins} with ${plural(Math.max(...now.standing.scores), "brain")}`);
    } else if (byTotal) this.advice.say(player.name, "How did the turn end?");
    else if (advice?.giveUp)
      this.advice.say("Run Over", captionOf(advice, now.position.bus).replace("once you g", "G"), true);
    else if (advice) this.advice.show(advice.best, captionOf(advice, now.position.bus));
    else if (thinking) this.advice.say("…", "Thinking");
    else if (player.bot) this.advice.say(player.name, "is playing");
    else if (isFreshTurn(rules, now)) this.advice.say("Go", "Roll three dice");
    else this.advice.say("Your call", "Tap for a hint", true);
  }

  /** The dice tapped so far, then the feet still to be tapped, then a gap for each die to be drawn.
   * @param {Action | null} action */
  #handDice(action) {
    const { rules, now } = this.game;
    const ready = action && action !== "stop" ? prepare(rules, now.position, action) : null;
    /** @type {(number | null)[]} */
    const held = [...diceIn(ready ?? now.position, "feet"), ...(action === "bus" ? [null] : [])];
    for (const { kind } of now.tapped.map(readKey)) if (held.includes(kind)) held.splice(held.indexOf(kind), 1);
    const dice = [...now.tapped.map((key) => die(rules, key)), ...held.map((kind) => blankDie(rules, kind))];
    return [...dice, ...repeat(0, HAND - dice.length).map(() => element("span.die.gap"))].slice(0, HAND);
  }

  /** @param {Extras} extras @param {Action | null} action */
  #drawMessage({ mark, failure, byTotal, advice, thinking }, action) {
    const { rules, now, players, saved, isOver } = this.game;
    const said = whatHappened(rules, players, now);
    if (!saved.practice && !isOver && !byTotal && !now.losses.length) {
      said.push(...whatNext(rules, now.position, action));
    }
    const roll =
      !saved.practice &&
      now.rolled &&
      element(
        "span.rolled",
        {},
        now.rolled.roll.map((key) => die(rules, key)),
      );
    const marked = mark && element("b.mark", { "data-grade": mark.grade ?? "Best" }, mark.text, " ");
    const words = failure || said.join(" ");
    fill(this.message, roll, element(words.length > 120 ? "span.dense" : "span", {}, marked, words));
    const news = [mark?.text, words, advice && this.advice.node.textContent].filter(Boolean).join(" ");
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
    if (isOver) show("result", () => resultPad(this.game, this.controls.again));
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
