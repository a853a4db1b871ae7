// What to do with the real dice, in sentences.

import { sum } from "../lists.js";
import { legalActions, planAt, prepare, readKey } from "../rules/play.js";
import { brainsOf, countIn, isStart } from "../rules/position.js";
import { deadly, handSize } from "../rules/ruleset.js";
import { rivalScore } from "../rules/standing.js";
import { capital, listed, lossPhrase, plural } from "./words.js";

/** @import {Moment} from "../game/moments.js" */
/** @import {Player} from "../game/store.js" */
/** @import {Action, Rules} from "../rules/ruleset.js" */
/** @import {Position} from "../rules/position.js" */

const HEROES = new Map([
  ["hunk", "The Hunk is rescued: put him back in the cup."],
  ["hottie", "The Hottie is rescued: put her back in the cup."],
  ["santa", "Santa is rescued: put him back in the cup."],
]);

/** @param {Rules} rules @param {NonNullable<Moment["rolled"]>} rolled */
function aboutTheDice(rules, { roll, before, after, rescued }) {
  const said = [];
  if (after.item !== before.item) {
    said.push(
      after.item === "helmet"
        ? `The helmet! Keep it aside: it now takes ${deadly(rules, "helmet")} shotguns.`
        : "The energy drink! Keep it aside.",
    );
  }
  const fed = roll
    .map(readKey)
    .flatMap(({ kind, face }) =>
      kind !== null && face === "feet" && rules.dice[kind].drink ? rules.dice[kind].name : [],
    );
  const drinkers = listed(rules.dice.filter((die) => die.drink).map((die) => die.name));
  if (after.item === "drink" && (fed.length || !before.item) && drinkers)
    said.push(`${capital(drinkers)} feet count as brains.`);
  const names = rescued.map((kind) => rules.dice[kind].name);
  return [
    ...said,
    ...names.map((name) => HEROES.get(name) ?? `${capital(name)} is rescued: put that die back in the cup.`),
  ];
}

/** @param {Rules} rules @param {string[]} roll */
function aboutTheBus(rules, roll) {
  const face = rules.bus.find(({ name }) => roll.includes(`bus:${name}`));
  /** @param {string} ending */
  const shows = (ending) => roll.map(readKey).some((die) => die.kind !== null && die.face.endsWith(ending));
  if (face?.sign === "yield" && shows("shotgun")) return ["Yield: turn this roll’s shotguns to feet."];
  if (face?.sign === "dead-end" && shows("feet")) return ["Dead End: turn this roll’s feet to brains."];
  if (face?.sign === "run-over") return ["Run Over: the bus is gone."];
  if (!face || face.sign) return [];
  const tokens = [
    face.brains && plural(face.brains, "brain token"),
    face.shotguns && plural(face.shotguns, "shotgun token"),
  ];
  return [`Take ${listed(tokens.flatMap((words) => words || []))}.`];
}

/** @param {Player[]} players @param {NonNullable<Moment["ended"]>} ended */
function aboutTheTurn(players, { player, how, score }) {
  const { name } = players[player];
  const [is, banks] = name === "You" ? ["are", "bank"] : ["is", "banks"];
  if (how === "bust") return `${name} ${is} shotgunned.`;
  return `${how === "sign" ? "Stop sign: " : ""}${name} ${banks} ${plural(score, "brain")}.`;
}

/** Said as each turn of a final round or a tiebreak begins. @param {string[]} names @param {Moment} moment */
export function announcement(names, { standing: { scores, seat, closing, tiebreak } }) {
  if (!closing.length) return "";
  const best = rivalScore({ scores, seat });
  const needs = `${names[seat]} ${names[seat] === "You" ? "need" : "needs"} ${best + 1 - scores[seat]} to beat ${best}`;
  const leads = `${names[seat]} ${names[seat] === "You" ? "lead" : "leads"} by ${scores[seat] - best}`;
  return `${tiebreak ? "Tiebreak" : "Final round"}! ${scores[seat] > best ? leads : needs}.`;
}

/** What the last move calls for. @param {Rules} rules @param {Player[]} players @param {Moment} moment */
export function whatHappened(rules, players, { rolled, gaveUp, losses, ended }) {
  if (ended) return [aboutTheTurn(players, ended)];
  const said = rolled ? [...aboutTheDice(rules, rolled), ...aboutTheBus(rules, rolled.roll)] : [];
  if (losses.length) said.push("Which brain do you give up?");
  if (gaveUp?.kind === null) said.push("Give back a brain token.");
  else if (gaveUp)
    said.push(`Put ${lossPhrase(gaveUp.name)} back in the cup${gaveUp.double ? ", and take a token" : ""}.`);
  return said;
}

/** @param {Rules} rules @param {Position} position @param {Action} action */
function refillStep(rules, position, action) {
  const plan = planAt(rules, position, action);
  if (!plan?.refill) return [];
  const discards = countIn(position, "discarded") || (plan.discard && countIn(position, "feet"));
  const brains = brainsOf(position);
  const piled = sum(position.lots.map((lot) => lot.singles + lot.doubles));
  const steps = plan.leftovers && countIn(position, "cup") ? ["take what is in the cup"] : [];
  const back = listed([piled && "brain dice", discards && "discards"].flatMap((words) => words || []));
  return back ? [...steps, `put the ${back} back in the cup${piled ? ` (you keep your ${brains})` : ""}`] : steps;
}

/** How to take an action; or with none chosen, a warning if going on would need a refill.
 * @param {Rules} rules @param {Position} position @param {Action | null} action */
export function whatNext(rules, position, action) {
  if (isStart(rules, position)) return ["Roll three dice from a full cup, and tap each."];
  if (!action || action === "stop") {
    const refills = legalActions(rules, position).map((one) => refillStep(rules, position, one));
    const needed = refills.slice(1).every((steps) => steps.length) ? refills[1] : null;
    if (needed) return [`To go on, first ${listed(needed)}.`];
    return refills.some((steps) => steps.length)
      ? ["The cup is low: tap Roll or Bus to see if it needs a refill."]
      : ["Tap Stop, or the dice of the next roll."];
  }
  const ready = prepare(rules, position, action);
  const drawn = handSize(ready.bus) - countIn(ready, "feet");
  const steps = planAt(rules, position, action)?.discard && countIn(position, "feet") ? ["discard the feet"] : [];
  steps.push(...refillStep(rules, position, action));
  if (drawn) steps.push(`draw ${plural(drawn, "die", "dice")}`);
  const feet = countIn(ready, "feet") ? " with the feet" : "";
  if (action === "bus") steps.push("roll with the bus die");
  else steps.push(drawn ? `roll${feet}` : "roll the three feet again");
  return [`${capital(listed(steps))}.`];
}
