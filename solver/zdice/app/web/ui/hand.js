// The three dice of the roll to come, which fill in as they are tapped.

import { repeat } from "../lists.js";
import { prepare, readKey } from "../rules/play.js";
import { diceIn } from "../rules/position.js";
import { HAND } from "../rules/ruleset.js";
import { die, heldDie } from "./dice.js";
import { element } from "./dom.js";
import { icon } from "./icons.js";

/** @import {Moment} from "../game/moments.js" */
/** @import {Action, Rules} from "../rules/ruleset.js" */

/** @param {number} tapped @param {(number | null)[]} held  each die's kind; null for the bus die */
function captionOf(tapped, held) {
  if (tapped) return `This roll: tap ${HAND - tapped} more`;
  const parts = [];
  if (held.some((kind) => kind !== null)) parts.push("feet");
  if (held.includes(null)) parts.push("bus");
  if (held.length < HAND) parts.push(`${HAND - held.length} new`);
  return `Next roll: ${parts.join(", ")}`;
}

/** The dice tapped so far, then those held, then a gap for each die to be drawn.
 * @param {Rules} rules @param {Pick<Moment, "position" | "tapped">} moment @param {Action | null} action  the one that the roll is for */
export function hand(rules, { position, tapped }, action) {
  const ready = action && action !== "stop" ? prepare(rules, position, action) : position;
  /** @type {(number | null)[]} */
  const held = [...diceIn(ready, "feet"), ...(action === "bus" ? [null] : [])];
  for (const { kind } of tapped.map(readKey)) if (held.includes(kind)) held.splice(held.indexOf(kind), 1);
  const known = [...tapped.map((key) => die(rules, key)), ...held.map((kind) => heldDie(rules, kind))];
  const gaps = repeat(0, HAND - known.length).map(() => element("span.die.gap", {}, icon("cup")));
  return [...[...known, ...gaps].slice(0, HAND), element("small", {}, captionOf(tapped.length, held))];
}
