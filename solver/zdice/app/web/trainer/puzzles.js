// Finding a puzzle, on the solver's thread: games are played with simulated dice until a decision is worth asking.

import { randomRoll } from "../rules/chance.js";
import { play, prepare } from "../rules/play.js";
import { brainsOf, start } from "../rules/position.js";
import { deadly, Refusal } from "../rules/ruleset.js";
import { afterTurn, standingOf } from "../rules/standing.js";
import { familiarChoices } from "./familiar.js";

/** @import {Action, Rules} from "../rules/ruleset.js" */
/** @import {Position} from "../rules/position.js" */
/** @import {Standing} from "../rules/standing.js" */
/** @import {Advice} from "../solver/advice.js" */
/** @import {Cards} from "./familiar.js" */

// What the next best choice may cost, in chance to win: less is not worth learning, and more is plain to anyone.
const [LEAST_COST, MOST_COST, MOST_IN_A_TRAP] = [0.005, 0.03, 0.1];
const TRAPS = 0.6; // the share of puzzles sought in which stopping at two shotguns is wrong; the rest keep one guessing
const MOST_GAMES = 30; // each has one turn solved
const TURNS_TRIED = 12; // from that turn's scores
const LONGEST = 200; // turns in a game, and rolls in a turn

/** Numbers from 0 up to 1, by Lehmer's generator. @param {number} seed  likewise */
function seeded(seed) {
  const modulus = 2 ** 31 - 1;
  let state = 1 + Math.floor(seed * (modulus - 1));
  return () => {
    state = (state * 48271) % modulus;
    return state / modulus;
  };
}

/** A turn by one of the familiar rules: the positions in which it had a choice, and its score.
 * @param {Rules} rules @param {Cards} cards @param {Standing} standing @param {() => number} random */
function playTurn(rules, cards, standing, random) {
  const [met, which] = [/** @type {Position[]} */ ([]), random()];
  let [position, action] = [start(rules), /** @type {Action} */ ("roll")];
  while (action !== "stop" && met.length < LONGEST) {
    const played = play(rules, position, randomRoll(rules, prepare(rules, position, action), random));
    if (played.ended) return { met, score: played.ended === "bust" ? 0 : brainsOf(played.position) };
    position = played.losses[0]?.left ?? played.position;
    met.push(position);
    const choices = Object.values(familiarChoices(rules, cards, position, standing));
    action = choices[Math.floor(which * choices.length)];
  }
  return { met, score: brainsOf(position) };
}

/** @param {Rules} rules @param {Cards} cards @param {() => number} random */
function someStanding(rules, cards, random) {
  const standings = [];
  for (let now = standingOf([0, 0]); !now.winners.length && standings.length < LONGEST; ) {
    standings.push(now);
    now = afterTurn(rules.settings, now, playTurn(rules, cards, now, random).score);
  }
  return standings[Math.floor(random() * standings.length)];
}

/** @param {Rules} rules @param {Cards} cards @param {number} seed
 * @param {(position: Position, standing: Standing) => Advice} adviceAt */
export function findPuzzle(rules, cards, seed, adviceAt) {
  const random = seeded(seed);
  const wantsTrap = random() < TRAPS;
  /** @type {{standing: Standing, position: Position} | null} */
  let spare = null; // of the other sort
  for (let game = 0; game < MOST_GAMES && !(spare && game > 2); game++) {
    const standing = someStanding(rules, cards, random);
    for (let turn = 0; turn < TURNS_TRIED; turn++) {
      for (const position of playTurn(rules, cards, standing, random).met.filter(brainsOf)) {
        const { best, value, prospects } = adviceAt(position, standing);
        const cost = value - Math.max(...prospects.filter((one) => one.action !== best).map((one) => one.value));
        const isTrap = (best === "stop") !== (deadly(rules, position.item) - position.shotguns === 1);
        if (cost < LEAST_COST || cost > (isTrap ? MOST_IN_A_TRAP : MOST_COST)) continue;
        if (isTrap === wantsTrap) return { standing, position };
        spare ??= { standing, position };
      }
    }
  }
  if (!spare) throw new Refusal("with these dice, hardly any choice is both close and costly, so there is no puzzle");
  return spare;
}
