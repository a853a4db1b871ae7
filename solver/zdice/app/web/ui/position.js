// One position and its answer. The address holds the whole question, so it can be shared as a link.

import { findSet, loadCatalogue, loadRules } from "../data.js";
import { readOptions, readQuestion, writeOptions } from "../link/question.js";
import { actionButtons, adviceBox, captionOf } from "./advice.js";
import { backLink, button, element, fill, heading, iconButton, refill, sheet } from "./dom.js";
import { setChooser } from "./fields.js";
import { piles } from "./piles.js";
import { PositionForm } from "./position-form.js";
import { showWhy } from "./why.js";
import { listed, measureOf, sentence } from "./words.js";

/** @import {Rules} from "../rules/ruleset.js" */
/** @import {Advisor} from "../solver/advisor.js" */

async function share() {
  const url = location.href;
  if (navigator.share) return navigator.share({ url }).catch(() => null); // it fails if the player thinks better of it
  const copied = await navigator.clipboard?.writeText(url).then(
    () => true,
    () => false,
  );
  const field = element("input", {
    type: "text",
    readonly: true,
    value: url,
    "aria-label": "Link",
    onfocus: (event) => event.target.select(),
  });
  sheet(copied ? "The link is copied" : "Copy this link", field);
}

class Answer {
  #why = () => {};
  /** Counts the questions, so that a late answer to an earlier one is not shown. */
  #latest = 0;

  /** @param {Rules} rules @param {Advisor} advisor */
  constructor(rules, advisor) {
    this.rules = rules;
    this.advisor = advisor;
    this.advice = adviceBox(() => this.#why());
    this.actions = actionButtons(rules, () => this.#why());
    this.piles = element("div.piles");
    this.problem = element("p.problem", { role: "alert" });
    const below = element("div.details", {}, this.actions.node, this.piles, this.problem);
    this.node = element(
      "section.answer",
      { "aria-label": "The answer" },
      element("div.now", { "aria-live": "polite" }, this.advice.node),
      below,
    );
  }

  /** @param {string} word @param {string} caption @param {string} problem */
  #say(word, caption, problem = "") {
    this.advice.say(word, caption);
    this.actions.update([], null, null);
    this.actions.node.hidden = Boolean(problem);
    fill(this.piles);
    fill(this.problem, problem);
  }

  /** @param {unknown} error */
  refuse(error) {
    this.#say("Not a position", "", sentence(error instanceof Error ? error.message : String(error)));
  }

  /** @param {URLSearchParams} options */
  async ask(options) {
    const asked = ++this.#latest;
    this.advisor.dropWaiting();
    this.#say("…", "Thinking");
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
    if (!position) {
      const counts = listed((survey?.shares ?? []).map(([action, count]) => `${action} in ${count}`));
      if (survey?.best) return () => survey.best && this.advice.show(survey.best, "whatever the colours", false);
      return () =>
        this.#say(
          "It depends",
          "on the colours",
          `Of the positions that fit, it is best to ${counts}. Tap the dice to settle it.`,
        );
    }
    const advice = await this.advisor.ask(rules, "advice", position, objective, said.runOver);
    return () => {
      this.#why = () => showWhy(advice, position, objective);
      this.advice.show(advice.best, captionOf(advice, said.runOver ? "gone" : position.bus));
      this.actions.update(
        advice.prospects.map(({ action }) => action),
        null,
        { advice, measure: measureOf(objective) },
      );
      fill(this.piles, piles(rules, position));
    };
  }
}

/** @param {Advisor} advisor @param {boolean} inApp  false in a chart's page, which has one set and no other screen */
export async function positionScreen(advisor, inApp) {
  const { sets, usual } = await loadCatalogue();
  const fragment = location.hash.slice(1);
  const options = readOptions(fragment.includes("=") ? fragment : "");
  // A link with no rules means the base game, as it does to `ask`.
  const wanted = options.get("rules") ?? (inApp && fragment.includes("=") ? "base" : usual.set);
  const found = await findSet(wanted).catch((/** @type {Error} */ error) => error);
  const set = found instanceof Error ? usual.set : found.id;
  const rules = await loadRules(set);
  if (!options.has("rules")) options.set("rules", set);
  if (!fragment.includes("=")) {
    const changed = Object.entries(usual.settings).filter(
      ([name, value]) => Reflect.get(rules.settings, name) !== value,
    );
    for (const setting of changed) options.append("set", setting.join("="));
  }
  const answer = new Answer(rules, advisor);
  const [table, settings] = [
    element("div.table", { role: "group", "aria-label": "On the table" }),
    element("div.stack"),
  ];
  const draw = () => {
    refill(table, form.table());
    refill(settings, form.settings());
  };
  const form = new PositionForm(rules, options, () => {
    options.set("rules", set);
    history.replaceState(null, "", `#${writeOptions(options)}`);
    draw();
    answer.ask(options);
  });
  draw();
  if (found instanceof Error) answer.refuse(found);
  else answer.ask(options);
  /** @param {string} id */
  const startAfresh = (id) => {
    const before = location.hash;
    location.replace(`#rules=${id}`);
    if (location.hash === before) dispatchEvent(new HashChangeEvent("hashchange"));
  };
  return element(
    "main.page.position",
    {},
    element(
      "header.bar",
      {},
      inApp && backLink("#home", "Home"),
      heading("One position"),
      button(".quiet", () => startAfresh(set), {}, "Clear"),
      inApp && iconButton("share", "Share", share),
    ),
    answer.node,
    table,
    form.keypad.node,
    inApp && setChooser(sets, set, startAfresh),
    settings,
  );
}
