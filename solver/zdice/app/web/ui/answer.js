// The answer to a link's question, at the top of the "one position" screen.

import { TooFewDice } from "../link/description.js";
import { readQuestion } from "../link/question.js";
import { actionButtons, adviceBox, captionOf } from "./advice.js";
import { element, fill } from "./dom.js";
import { piles } from "./piles.js";
import { showWhy } from "./why.js";
import { listed, measureOf, sentence } from "./words.js";

/** @import {Rules} from "../rules/ruleset.js" */
/** @import {Advisor} from "../solver/advisor.js" */

export class Answer {
  #why = () => {};
  /** Counts the questions, so that a late answer to an earlier one is not shown. */
  #latest = 0;

  /** @param {Rules} rules @param {Advisor} advisor */
  constructor(rules, advisor) {
    this.rules = rules;
    this.advisor = advisor;
    this.advice = adviceBox(
      () => this.#why(),
      () => this.#why(),
    );
    this.actions = actionButtons(rules, () => this.#why());
    this.piles = element("div.piles");
    this.problem = element("p.problem", { role: "alert" });
    const below = element("div.details", {}, this.actions.node, this.piles, this.problem);
    this.node = element(
      "section.answer",
      { "aria-label": "The answer" },
      element("div.now", { "aria-live": "polite" }, this.advice.node, this.advice.why),
      below,
    );
  }

  /** Words in place of the figures. @param {string} words @param {boolean} mild  nothing is wrong */
  #remark(words, mild = true) {
    this.actions.update([], null, null);
    this.actions.node.hidden = Boolean(words);
    fill(this.piles);
    fill(this.problem, words);
    this.problem.classList.toggle("mild", mild);
  }

  /** @param {unknown} error */
  refuse(error) {
    const unfinished = error instanceof TooFewDice;
    this.advice.say(unfinished ? "Add more dice" : "Not a position", "");
    this.#remark(sentence(error instanceof Error ? error.message : String(error)), unfinished);
  }

  /** @param {URLSearchParams} options */
  async ask(options) {
    const asked = ++this.#latest;
    this.advisor.dropWaiting();
    this.#why = () => {};
    this.advice.say("…", "Thinking");
    this.#remark("");
    try {
      const show = await this.#answer(options);
      if (asked === this.#latest) show();
    } catch (error) {
      if (asked === this.#latest) this.refuse(error);
    }
  }

  /** Resolves with the function that shows the answer. @param {URLSearchParams} options */
  async #answer(options) {
    const { rules, said, position: named, objective } = readQuestion(this.rules, options);
    const survey = named ? null : await this.advisor.ask(rules, "survey", said, objective);
    const position = named ?? survey?.only;
    if (!position) return () => survey && this.#showSurvey(survey);
    const advice = await this.advisor.ask(rules, "advice", position, objective, said.runOver);
    return () => {
      const open = advice.prospects.map(({ action }) => action);
      this.#why = () => showWhy(advice, position, objective);
      this.advice.show(advice.best, captionOf(advice, said.runOver ? "gone" : position.bus));
      this.actions.update(open, null, { advice, measure: measureOf(objective) });
      fill(this.piles, piles(rules, position));
    };
  }

  /** @param {ReturnType<import("../solver/answers.js").Answers["survey"]>} survey */
  #showSurvey({ best, shares, positions }) {
    if (best) {
      this.advice.show(best, "whatever the colours", false);
      this.#remark(`That is best in all ${positions} positions that fit. Tap the dice to see the figures.`);
    } else {
      const counts = listed(shares.map(([action, count]) => `${action} in ${count}`));
      this.advice.say("It depends", "on the colours");
      this.#remark(`Of the positions that fit, it is best to ${counts}. Tap the dice to settle it.`);
    }
  }
}
