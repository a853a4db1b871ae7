// Speaking up about mistakes: before one is made, or in practice just after.

import { gradeOf, isRealMistake, lostBy } from "../game/judge.js";
import { afterMove, openActions } from "../game/moments.js";
import { actionOf } from "../rules/play.js";
import { brainsOf } from "../rules/position.js";
import { HAND } from "../rules/ruleset.js";
import { button, element, sheet } from "./dom.js";
import { explanation } from "./why.js";
import { actionPhrase, lossPhrase, measureOf, plural } from "./words.js";

/** @import {Game} from "../game/game.js" */
/** @import {Move} from "../game/moments.js" */
/** @import {Advice} from "../solver/advice.js" */
/** @import {Objective} from "../solver/answers.js" */
/** @import {Position} from "../rules/position.js" */

/** A choice in words: an action, or when Run Over the name of a brain.
 * @param {Position} position @param {Advice} advice @param {string} choice */
export function choicePhrase({ bus }, { losses }, choice) {
  return losses.length ? `give up ${lossPhrase(choice)}` : actionPhrase(choice, bus);
}

/** The choices that are still possible once a move is made. @param {Game} game @param {Move} move @returns {string[]} */
function choicesAfter({ rules, now }, move) {
  if (move.type === "loss") return [move.name];
  if (move.type === "pick") return [move.action];
  if (move.type === "die" && now.tapped.length === HAND - 1) return [actionOf([...now.tapped, move.key])];
  return openActions(rules, afterMove(rules, now, move));
}

/** Resolves with whether to go ahead, having asked if this is the tap that commits the player to a real mistake.
 * @param {Game} game @param {Advice} advice @param {Move} move @returns {Promise<boolean>} */
export function mayGoAhead(game, advice, move) {
  const { rules, now } = game;
  const [objective, lost] = [game.objectiveAt(now), lostBy(advice, choicesAfter(game, move))];
  const warned = move.type === "die" && isRealMistake(objective, lostBy(advice, openActions(rules, now)));
  if (warned || !isRealMistake(objective, lost)) return Promise.resolve(true);
  return new Promise((resolve) => {
    const dialog = sheet(
      "Are you sure?",
      element(
        "p.lead",
        {},
        `It is ${measureOf(objective).gap(lost)} better to ${choicePhrase(now.position, advice, advice.giveUp ?? advice.best)}.`,
      ),
      element("details", {}, element("summary", {}, "Why?"), explanation(advice, now.position, objective)),
      element(
        "div.pairs",
        {},
        button("", () => dialog.close("anyway"), {}, "Do it anyway"),
        button(".primary", () => dialog.close(), {}, "Think again"),
      ),
    );
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "anyway"));
  });
}

/** @param {Objective} objective @param {Advice} advice @param {string} choice */
export function gradeText(objective, advice, choice) {
  const grade = gradeOf(objective, lostBy(advice, [choice]));
  return { grade, word: grade ?? (choice === (advice.giveUp ?? advice.best) ? "Right" : "Good enough") };
}

/** @typedef {{grade: string | null, text: string}} Mark */

/** It is shown beside the next decision, so it must not read as advice on that one.
 * @param {Game} game @param {Advice} advice @param {string} choice @returns {Mark} */
export function markOf(game, advice, choice) {
  const [objective, { position }] = [game.objectiveAt(game.now), game.now];
  const { grade, word } = gradeText(objective, advice, choice);
  if (!grade) return { grade, text: `Your last choice was ${word.toLowerCase()}.` };
  const [gap, best] = [measureOf(objective).gap(lostBy(advice, [choice])), advice.giveUp ?? advice.best];
  const then = `on ${plural(brainsOf(position), "brain")}, it was ${gap} better to ${choicePhrase(position, advice, best)}`;
  return { grade, text: `Your last choice was ${grade === "Inaccuracy" ? "an" : "a"} ${word.toLowerCase()}: ${then}.` };
}
