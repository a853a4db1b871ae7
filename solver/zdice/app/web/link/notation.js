// Dice as people write them, and as `zdice ask` reads them: GGY, 2g1y, "2 green, 1 yellow", hunk-double.

import { repeat } from "../lists.js";
import { Refusal } from "../rules/ruleset.js";

/** @import {Rules} from "../rules/ruleset.js" */
/** @typedef {{kind: number, double: boolean}} NamedDie */

const GAP = String.raw`[\s_+&-]*`;

/** A word without the case, spaces and hyphens that people vary. @param {string} word */
export function squeezed(word) {
  return word.replace(/[\s_+&-]+/g, "").toLowerCase();
}

/** Someone's text, short enough to stand in a message. @param {string} text */
export function quoted(text) {
  return `“${text.length > 40 ? `${text.slice(0, 40)}…` : text}”`;
}

/** @param {Rules} rules */
function patternFor(rules) {
  const names = rules.dice
    .flatMap((die) => die.words.filter(Boolean))
    .sort((one, other) => other.length - one.length)
    .map((word) => {
      const letters = [...word].map((letter) => letter.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&"));
      return word.length > 2 ? String.raw`${letters.join(GAP)}(?:s\b)?` : letters.join("");
    });
  const [count, doubleAfter] = [
    String.raw`(?:(\d{1,9})\s*(?:x\s*)??)?`,
    String.raw`([_-]?double|\s+double(?=\s*(?:,|$)))?`,
  ];
  return new RegExp(String.raw`${count}(double${GAP})?(${names.join("|")})${doubleAfter}(?:[\s,;+&]|\band\b)*`, "y");
}

/** @param {Rules} rules @param {string} written @returns {NamedDie[]} */
export function readDice(rules, written) {
  const text = written
    .toLowerCase()
    .trim()
    .replace(/^[ ,]+|[ ,]+$/g, "");
  const pattern = patternFor(rules);
  /** @param {string} word */
  const kindOf = (word) => rules.dice.findIndex((die) => die.words.includes(word));
  /** @type {NamedDie[]} */
  const dice = [];
  while (pattern.lastIndex < text.length && text !== "none") {
    const rest = text.slice(pattern.lastIndex);
    const found = pattern.exec(text);
    if (!found) {
      const names = rules.dice.map((die) => die.name).join(", ");
      throw new Refusal(`cannot read ${quoted(rest)} in ${quoted(text)} as dice; ${rules.name} has ${names}`);
    }
    const [, count = "1", before, name, after] = found;
    const kind = kindOf(squeezed(name)) < 0 ? kindOf(squeezed(name).slice(0, -1)) : kindOf(squeezed(name));
    if (Number(count) > rules.dice[kind].count) throw tooMany(rules, kind, Number(count));
    dice.push(...repeat({ kind, double: Boolean(before || after) }, Number(count)));
  }
  return dice;
}

/** @param {Rules} rules @param {number} kind @param {number} named */
export function tooMany(rules, kind, named) {
  const { name, count } = rules.dice[kind];
  if (count === 1) return new Refusal(`there is only one ${name} die, and it is named more than once`);
  return new Refusal(
    `that makes ${named} ${name} dice, and there are ${count}; after a refill, earlier brains are tokens`,
  );
}

/** @param {Rules} rules @param {NamedDie[]} dice */
export function writeDice(rules, dice) {
  return dice.map(({ kind, double }) => (double ? `${rules.dice[kind].name}-double` : rules.dice[kind].name)).join();
}
