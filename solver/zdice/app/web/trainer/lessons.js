// Going through saved games for the trainer: a player's decisions to rate, and their mistakes to set as puzzles.

import { loadCatalogue, loadData } from "../data.js";
import { openGame } from "../game/game.js";
import { isRealMistake, lostBy } from "../game/judge.js";
import { choiceMade } from "../game/moments.js";
import { savedGames } from "../game/store.js";
import { isStart } from "../rules/position.js";
import { changeDiary, loadDiary } from "./diary.js";
import { decisionOf } from "./rating.js";

/** @import {Game} from "../game/game.js" */
/** @import {Saved} from "../game/store.js" */
/** @import {Action, Rules} from "../rules/ruleset.js" */
/** @import {Advisor} from "../solver/advisor.js" */
/** @import {Puzzle} from "./diary.js" */
/** @import {Cards} from "./familiar.js" */

const MOST_GAMES = 20; // the latest; on the largest sets each takes some seconds

/** None, for a house set that this app no longer offers. @param {Rules} rules @returns {Promise<Cards>} */
export async function cardsFor(rules) {
  const { sets } = await loadCatalogue();
  const set = sets.find(
    ({ fingerprints }) => `${Object.values(fingerprints)}` === `${Object.values(rules.fingerprints)}`,
  );
  return set ? (await loadData(`${set.id}-cards`)).numbers : {};
}

/** The number of the player who is "you": the one so named, or else the first who takes advice. -1 if there is none.
 * @param {Saved} saved @param {string | null} me */
function playerIn({ players, practice }, me) {
  return players.findIndex(({ name, advised, bot }) => (practice ? !bot : me === null ? advised : name === me));
}

/** @param {Game} game @param {number} player @param {Advisor} advisor */
async function lessonsOf(game, player, advisor) {
  const { rules, saved } = game;
  const cards = await cardsFor(rules);
  const decisions = [];
  /** @type {Map<string, Puzzle>} */
  const mistakes = new Map();
  for (const [at, { before, move }] of game.steps.entries()) {
    const { seats, standing, position, losses } = before;
    const did = /** @type {Action | null} */ (choiceMade(before, move));
    if (!did || seats[standing.seat] !== player || losses.length || isStart(rules, position)) continue;
    const advice = await game.adviceAt(advisor, before);
    // Following the advice on the screen says nothing of a player.
    if (saved.mode !== "always" && !game.isAlone)
      decisions.push(decisionOf(rules, cards, before, advice, did, saved.changed));
    if (!isRealMistake(game.objectiveAt(before), lostBy(advice, [did]))) continue;
    const { set, fingerprint, settings } = saved;
    mistakes.set(`${saved.id} ${at}`, {
      set,
      fingerprint,
      settings,
      names: game.namesAt(before),
      standing,
      position,
      origin: "game",
    });
  }
  return { decisions, mistakes };
}

/** Bring the diary up to date with the games. @param {Advisor} advisor @param {(share: number) => void} report */
export async function learnFromGames(advisor, report) {
  const { me, games: known } = loadDiary();
  /** @param {Saved} saved */
  const stampOf = (saved) => `${saved.changed} ${playerIn(saved, me)}`;
  const latest = savedGames().games.filter((saved, at) => at < MOST_GAMES || saved.id in known);
  const changed = latest.filter((saved) => known[saved.id]?.stamp !== stampOf(saved));
  for (const [done, saved] of changed.entries()) {
    report(done / changed.length);
    const game = await openGame(saved.id).catch(() => null);
    if (!game) continue;
    const { decisions, mistakes } = await lessonsOf(game, playerIn(saved, me), advisor);
    changeDiary((diary) => {
      diary.games[saved.id] = { stamp: stampOf(saved), decisions };
      for (const key of Object.keys(diary.mistakes)) {
        if (key.startsWith(`${saved.id} `) && !mistakes.has(key)) delete diary.mistakes[key]; // it was undone
      }
      for (const [key, puzzle] of mistakes) diary.mistakes[key] ??= { puzzle, due: 0, rights: 0, changed: 0 };
    });
  }
}
