// One position and a choice, with the answer hidden until that is made: a puzzle, or a decision tried again.

import { legalActions, runOver } from "../rules/play.js";
import { familiarChoices } from "../trainer/familiar.js";
import { actionButtons } from "./advice.js";
import { element, fill } from "./dom.js";
import { hand } from "./hand.js";
import { lossesPad } from "./pads.js";
import { piles } from "./piles.js";
import { scoreboard } from "./scoreboard.js";
import { choicePhrase, gradeText } from "./tutor.js";
import { explanation } from "./why.js";
import { measureOf, roundText } from "./words.js";

/** @import {Position} from "../rules/position.js" */
/** @import {Rules} from "../rules/ruleset.js" */
/** @import {Standing} from "../rules/standing.js" */
/** @import {Advice} from "../solver/advice.js" */
/** @import {Cards} from "../trainer/familiar.js" */

const BUS = { available: "The bus can be caught.", riding: "You are on the bus.", gone: "The bus is gone." };

/** @param {Rules} rules @param {Cards} cards @param {Position} position @param {Standing | undefined} standing
 * @param {Advice} advice */
function whatTheCardSays(rules, cards, position, standing, advice) {
  const { three, card } = familiarChoices(rules, cards, position, standing);
  const says = card ?? three;
  if (!says) return "These dice have no card in the app.";
  const source = card ? "The win card says" : "The three rules say";
  return `${source}: ${choicePhrase(position, advice, says)}${says === advice.best ? "." : ", which is not the best here."}`;
}

/** @param {Rules} rules @param {Cards} cards @param {{names: string[], standing: Standing, position: Position}} where
 * @param {Advice} advice @param {(choice: string) => void} answered  told of the choice, of which there is only one */
export function challenge(rules, cards, { names, standing, position }, advice, answered = () => {}) {
  const objective = names.length > 1 ? { standing } : {};
  const [isRunOver, open] = [advice.losses.length > 0, legalActions(rules, position)];
  const [answer, choices] = [
    element("div.stack.verdict", { role: "status" }),
    element("div", { "data-scene": "asking" }),
  ];
  /** @param {{advice: Advice, measure: ReturnType<typeof measureOf>} | null} shown */
  const drawChoices = (shown) => {
    const actions = actionButtons(rules, choose);
    actions.update(open, null, shown);
    fill(choices, isRunOver ? lossesPad(rules, runOver(rules, position).losses, choose, shown) : actions.node);
  };
  /** @param {string} choice */
  const choose = (choice) => {
    if (answer.childElementCount) return;
    drawChoices({ advice, measure: measureOf(objective) });
    choices.dataset.scene = "answered";
    const chosen = [...choices.querySelectorAll("button")].find(
      ({ dataset }) => (dataset.action ?? dataset.loss) === choice,
    );
    chosen?.classList.add("chosen");
    chosen?.setAttribute("aria-pressed", "true");
    chosen?.focus({ preventScroll: true });
    const { grade, word } = gradeText(objective, advice, choice);
    const best = advice.giveUp ?? advice.best;
    const better = choice === best ? "" : ` The best was to ${choicePhrase(position, advice, best)}.`;
    fill(
      answer,
      element(
        "p.lead.mark",
        { "data-grade": grade ?? "Best" },
        `${word}. You chose to ${choicePhrase(position, advice, choice)}.${better}`,
      ),
      !isRunOver && element("p.card-says", {}, whatTheCardSays(rules, cards, position, objective.standing, advice)),
      explanation(advice, position, objective),
    );
    answered(choice);
  };
  drawChoices(null);
  const scores = scoreboard(null);
  scores.update(names, { standing }, null);
  const bus = isRunOver ? "Run Over: which brain goes?" : position.bus && BUS[position.bus];
  return element(
    "div.stack.challenge",
    {},
    element(standing.closing.length ? "p.round-name.urgent" : "p.round-name", {}, roundText(rules.settings, standing)),
    scores.node,
    element("div.piles", {}, piles(rules, position)),
    element(
      "div.in-hand",
      {},
      element("div.hand", {}, hand(rules, { position, tapped: [] }, null)),
      element("span.note", {}, bus),
    ),
    choices,
    answer,
  );
}
