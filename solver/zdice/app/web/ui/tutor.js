// Speaking up about mistakes: before one is made, or in practice just after.

import { gradeOf, isRealMistake, lostBy } from "../game/judge.js";
import { afterMove, openActions } from "../game/moments.js";
import { actionOf } from "../rules/play.js";
import { HAND } from "../rules/ruleset.js";
import { button, element, sheet } from "./dom.js";
import { explanation } from "./why.js";
import { actionPhrase, lossPhrase, measureOf } from "./words.js";

/** @import {Game} from "../game/game.js" */
/** @import {Moment, Move} from "../game/moments.js" */
/** @import {Advice} from "../solver/advice.js" */

/** A choice in words: an action, or when Run Over the name of a brain. @param {Moment} moment @param {string} choice */
function choicePhrase({ losses, position }, choice) {
  return losses.length ? `give up ${lossPhrase(choice)}` : actionPhrase(choice, position.bus);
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
  const lost = lostBy(advice, choicesAfter(game, move));
  const warned = move.type === "die" && isRealMistake(game, lostBy(advice, openActions(rules, now)));
  if (warned || !isRealMistake(game, lost)) return Promise.resolve(true);
  const objective = game.objectiveAt(now);
  return new Promise((resolve) => {
    const dialog = sheet(
      "Are you sure?",
      element(
        "p.lead",
        {},
        `It is ${measureOf(objective).gap(lost)} better to ${choicePhrase(now, advice.giveUp ?? advice.best)}.`,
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

/** @typedef {{grade: string | null, text: string}} Mark */

/** @param {Game} game @param {Moment} moment @param {Advice} advice @param {string} choice @returns {Mark} */
export function markOf(game, moment, advice, choice) {
  const lost = lostBy(advice, [choice]);
  const grade = gradeOf(game, lost);
  const best = advice.giveUp ?? advice.best;
  if (!grade) return { grade, text: `${choice === best ? "Right" : "Fine"} to ${choicePhrase(moment, choice)}.` };
  const gap = measureOf(game.objectiveAt(moment)).gap(lost);
  return { grade, text: `${grade}. It was ${gap} better to ${choicePhrase(moment, best)}.` };
}
