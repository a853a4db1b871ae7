// A link's options, which have the names and values of `zdice ask`'s, as a question for the solver.

import { HIGHEST_TARGET, Refusal, withSettings } from "../rules/ruleset.js";
import { MOST_PLAYERS, standingFrom } from "../rules/standing.js";
import { describe, isBare, PARTS, settle, wholeNumber } from "./description.js";
import { quoted } from "./notation.js";

/** @import {Rules, Settings} from "../rules/ruleset.js" */
/** @import {Objective} from "../solver/answers.js" */

const OPTIONS = [
  ...PARTS,
  "rules",
  "set",
  "brain-tokens",
  "shotgun-tokens",
  "item",
  "bus",
  "run-over",
  "need",
  "scores",
  "seat",
  "explain",
];
const MOST_NEEDED = 200;

/** The options in a link's fragment. @param {string} fragment */
export function readOptions(fragment) {
  const options = new URLSearchParams();
  for (const [written, value] of new URLSearchParams(fragment)) {
    const name = written.replaceAll("_", "-");
    if (name === "set") options.append(name, value);
    else if (name !== "run-over" || !["0", "false", "no"].includes(value)) options.set(name, value);
  }
  return options;
}

/** A fragment that stays readable. @param {URLSearchParams} options */
export function writeOptions(options) {
  return options.toString().replaceAll("%2C", ",").replaceAll("%3D", "=");
}

/** @param {Rules} rules @param {string[]} settings  such as "target=14" */
function changed(rules, settings) {
  /** @type {Partial<Settings>} */
  const changes = {};
  for (const setting of settings) {
    const [name, value = ""] = setting.split("=").map((part) => part.trim());
    const key = name.replace("-", "_");
    if (!Object.hasOwn(rules.settings, key)) {
      throw new Refusal(`the app can set ${Object.keys(rules.settings).join(", ")}; not ${quoted(name)}`);
    }
    if (key === "target" && !(Number(value) >= 1 && Number(value) <= HIGHEST_TARGET)) {
      throw new Refusal(`the target must be from 1 to ${HIGHEST_TARGET}`);
    }
    Object.assign(changes, { [key]: key === "target" ? Number(value) : value });
  }
  return withSettings(rules, changes);
}

/** @param {Rules} rules @param {URLSearchParams} options @returns {Objective} */
function objectiveOf(rules, options) {
  const [need, seat, written] = [wholeNumber(options, "need"), wholeNumber(options, "seat"), options.get("scores")];
  if (written === null && seat === null) {
    if (need === null) return {};
    const stillNeeded = need - (wholeNumber(options, "brain-tokens") ?? 0);
    if (need < 1 || stillNeeded > MOST_NEEDED) throw new Refusal(`the brains needed must be from 1 to ${MOST_NEEDED}`);
    return { need };
  }
  if (written === null || seat === null) throw new Refusal("to play to win, give both the scores and your seat");
  if (need !== null) throw new Refusal("give either the brains needed or the scores, not both");
  const words = written.split(/[\s,]+/).filter(Boolean);
  if (!words.every((word) => /^-?\d{1,15}$/.test(word))) {
    throw new Refusal(`the scores are whole numbers with commas between them, not ${quoted(written)}`);
  }
  if (words.length < 2 || words.length > MOST_PLAYERS) throw new Refusal(`give from 2 to ${MOST_PLAYERS} scores`);
  return { standing: standingFrom(rules.settings, words.map(Number), seat - 1) };
}

/** `position` is null if bare counts leave it open. @param {Rules} plain @param {URLSearchParams} options */
export function readQuestion(plain, options) {
  const unknown = [...options.keys()].find((name) => !OPTIONS.includes(name));
  if (unknown !== undefined) throw new Refusal(`there is no option ${quoted(unknown)}`);
  const rules = changed(plain, options.getAll("set"));
  const said = describe(rules, options);
  return { rules, said, position: isBare(said) ? null : settle(rules, said), objective: objectiveOf(rules, options) };
}
