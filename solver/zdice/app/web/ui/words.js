// Numbers and actions in words.

import { rivalScore } from "../rules/standing.js";

/** @import {Bus} from "../rules/ruleset.js" */

const LIST = new Intl.ListFormat("en-GB");

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} text */
export function sentence(text) {
  return `${capital(text)}.`;
}

/** @param {number} count @param {string} one @param {string} many */
export function plural(count, one, many = `${one}s`) {
  return `${count} ${count === 1 ? one : many}`;
}

/** @param {string[]} words */
export function listed(words) {
  return LIST.format(words);
}

/** Never rounded to a certainty that it is not. @param {number} chance @param {number} places */
export function percent(chance, places = 0) {
  const [step, certain] = [10 ** -places, 1e-9];
  if (chance < certain || chance > 1 - certain) return chance < 0.5 ? "0%" : "100%";
  if (chance * 100 < step / 2) return `<${step}%`;
  return chance * 100 >= 100 - step / 2 ? `>${100 - step}%` : `${(chance * 100).toFixed(places)}%`;
}

/** @param {number} number @param {number} places */
export function signed(number, places) {
  const size = Math.abs(number).toFixed(places);
  if (!Number(size)) return size;
  return `${number < 0 ? "−" : "+"}${size}`;
}

/**
 * @typedef {object} Measure  How to write the values of an objective.
 * @property {string} name
 * @property {string} unit  follows a value
 * @property {(value: number) => string} value
 * @property {(gap: number) => string} gap  between two values
 * @property {(change: number) => string} change
 */

/** @type {Measure} */
const CHANCE = {
  name: "chance to win",
  unit: "to win",
  value: (value) => percent(value, 1),
  gap: (gap) => `${(gap * 100).toFixed(1)} points`,
  change: (change) => signed(change * 100, 1),
};

/** @param {import("../solver/answers.js").Objective} objective @returns {Measure} */
export function measureOf({ standing, need }) {
  // A game of three or more is estimated, to within a point or two.
  if (standing) return standing.scores.length > 2 ? { ...CHANCE, value: (value) => percent(value) } : CHANCE;
  if (need) return { ...CHANCE, name: `chance of ${need} or more`, unit: `for ${need}` };
  return {
    name: "brains on average",
    unit: "brains",
    value: (value) => value.toFixed(2),
    gap: (gap) => `${gap.toFixed(2)} brains`,
    change: (change) => signed(change, 1),
  };
}

/** @param {number} time */
export function dayOf(time) {
  return new Date(time).toLocaleDateString([], { day: "numeric", month: "short" });
}

/** Which round it is, and what the player on turn is after.
 * @param {{target: number}} settings @param {import("../rules/standing.js").Standing} standing */
export function roundText({ target }, { scores, seat, closing, tiebreak }) {
  if (!closing.length) return `Target ${target}`;
  return `${tiebreak ? "Tiebreak" : "Final round"}: ${rivalScore({ scores, seat })} to beat`;
}

/** @param {string} action @param {Bus} bus */
export function actionPhrase(action, bus) {
  if (action === "bus") return bus === "riding" ? "stay on the bus" : "catch the bus";
  return action === "roll" && bus === "riding" ? "get off and roll" : action;
}

/** @param {string} name  of a brain given up when Run Over */
export function lossPhrase(name) {
  return name === "token" ? "a brain token" : `the ${name.replace("-double", "’s double")} brain`;
}
