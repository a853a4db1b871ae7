// Pictures of dice. Each carries its name or initial as well as its colour.

import { repeat } from "../lists.js";
import { readKey } from "../rules/play.js";
import { element } from "./dom.js";
import { icon } from "./icons.js";
import { capital } from "./words.js";

/** @import {Rules} from "../rules/ruleset.js" */

const PAINTED = ["green", "yellow", "red", "hunk", "hottie", "santa", "blue", "purple", "orange", "white", "black"];
const SPARE = ["blue", "purple", "orange", "teal", "white", "brown", "black", "pink"]; // for a house set's other dice

/** Which of the style sheet's paints a die has. @param {Rules} rules @param {number | null} kind  null for the bus die */
export function paintOf(rules, kind) {
  if (kind === null) return "bus";
  const names = rules.dice.map((die) => die.name.toLowerCase());
  if (PAINTED.includes(names[kind])) return names[kind];
  const earlier = names.slice(0, kind).filter((name) => !PAINTED.includes(name));
  return SPARE.filter((paint) => !names.includes(paint))[earlier.length];
}

/** The fewest letters that tell a die from the others. @param {Rules} rules @param {number} kind */
function initialOf(rules, kind) {
  const letters = [...rules.dice[kind].name];
  /** @param {string} start */
  const isOwn = (start) => rules.dice.every((die, other) => other === kind || !die.name.startsWith(start));
  return capital([letters[0], letters.slice(0, 2).join("")].find(isOwn) ?? `${letters[0]}${kind + 1}`);
}

/** @param {Rules} rules @param {number | null} kind @param {string} name  of the face */
export function faceIcon(rules, kind, name) {
  const face = kind === null ? rules.bus.find((one) => one.name === name) : null;
  if (!face) return name.startsWith("double-") ? icon(...repeat(name.replace("double-", ""), 2)) : icon(name);
  if (face.sign) return icon(face.sign);
  const tokens = [...repeat("brain", face.brains), ...repeat("shotgun", face.shotguns)];
  return tokens.length > 3 ? element("b", {}, `${face.brains}B ${face.shotguns}S`) : icon(...tokens);
}

/** "green brain", "bus run over". @param {Rules} rules @param {string} key */
export function keyName(rules, key) {
  const { kind, face } = readKey(key);
  return `${kind === null ? "bus" : rules.dice[kind].name} ${face.replaceAll("-", " ")}`;
}

/** A die that shows a face. @param {Rules} rules @param {string} key */
export function die(rules, key) {
  const { kind, face } = readKey(key);
  const attributes = { "data-paint": paintOf(rules, kind), role: "img", "aria-label": keyName(rules, key) };
  return element(
    "span.die",
    attributes,
    faceIcon(rules, kind, face),
    kind !== null && element("i", {}, initialOf(rules, kind)),
  );
}

/** A die for decoration, of no rule set. @param {string} paint @param {string} face */
export function sampleDie(paint, face) {
  return element("span.die", { "data-paint": paint }, icon(face));
}

/** Feet that are held, or the bus die: in outline, as it is yet to be rolled. @param {Rules} rules @param {number | null} kind */
export function heldDie(rules, kind) {
  const label = `${kind === null ? "bus" : rules.dice[kind].name} die, to be rolled`;
  const attributes = { "data-paint": paintOf(rules, kind), role: "img", "aria-label": label };
  if (kind === null) return element("span.die.held", attributes, icon("bus"));
  return element("span.die.held", attributes, icon("feet"), element("i", {}, initialOf(rules, kind)));
}

/** So many dice of each kind, as small chips. @param {Rules} rules @param {number[]} counts */
export function chips(rules, counts) {
  return counts.flatMap((count, kind) => {
    const { name, count: inBox } = rules.dice[kind];
    const attributes = { "data-paint": paintOf(rules, kind), role: "img", "aria-label": `${count} ${name}` };
    return count ? element("span.chip", attributes, inBox > 1 && count, initialOf(rules, kind)) : [];
  });
}
