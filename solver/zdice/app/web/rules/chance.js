// The odds of a roll: all that can be drawn and thrown, or one roll at random.

import { sum } from "../lists.js";
import { finish, writeKey } from "./play.js";
import { countIn, diceIn, moveDie } from "./position.js";
import { handSize, throwsOf } from "./ruleset.js";

/** @import {Face, Rules} from "./ruleset.js" */
/** @import {Position} from "./position.js" */

/** Each full hand that a blind draw can give, and its chance. @param {Position} ready */
function hands(ready) {
  let found = [{ hand: ready, chance: 1 }];
  for (let held = countIn(ready, "feet"); held < handSize(ready.bus); held++) {
    /** @type {Map<string, {hand: Position, chance: number}>} */
    const longer = new Map();
    for (const { hand, chance } of found) {
      const cup = diceIn(hand, "cup");
      for (const kind of cup) {
        const next = moveDie(hand, kind, "cup", "feet");
        const name = diceIn(next, "feet").join();
        longer.set(name, { hand: next, chance: (longer.get(name)?.chance ?? 0) + chance / cup.length });
      }
    }
    found = [...longer.values()];
  }
  return found;
}

/** Each result of drawing and throwing, busts included, and its chance. @param {Rules} rules @param {Position} ready */
export function outcomes(rules, ready) {
  return hands(ready).flatMap(({ hand, chance: drawn }) => {
    const counts = hand.lots.map((lot) => lot.feet);
    return throwsOf(rules, counts, hand.bus === "riding" ? "bus" : "alone", hand.item).map(({ outcome, chance }) => ({
      played: finish(rules, hand, outcome),
      chance: drawn * chance,
    }));
  });
}

/** @param {Rules} rules @param {Position} ready @param {() => number} random  from 0 up to 1 */
export function randomRoll(rules, ready, random) {
  /** @param {Face[]} faces */
  const thrown = (faces) => {
    let side = Math.floor(random() * sum(faces.map((face) => face.sides)));
    for (const face of faces) {
      side -= face.sides;
      if (side < 0) return face.name;
    }
    throw new RangeError("the random number is not below 1");
  };
  const [cup, hand] = [diceIn(ready, "cup"), diceIn(ready, "feet")];
  while (hand.length < handSize(ready.bus)) hand.push(...cup.splice(Math.floor(random() * cup.length), 1));
  const roll = hand.map((kind) => writeKey(kind, thrown(rules.dice[kind].faces)));
  return ready.bus === "riding" ? [...roll, writeKey(null, thrown(rules.bus))] : roll;
}
