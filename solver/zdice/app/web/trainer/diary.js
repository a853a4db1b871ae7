// What the trainer remembers: each decision that was rated, and the mistakes that are to come back.

import { read, TRAINER, write } from "../game/store.js";
import { Refusal } from "../rules/ruleset.js";

/** @import {Named} from "../game/game.js" */
/** @import {Position} from "../rules/position.js" */
/** @import {Standing} from "../rules/standing.js" */
/** @import {Decision} from "./rating.js" */

/**
 * @typedef {Named & {names: string[], standing: Standing, position: Position, origin?: string}} Puzzle
 * @typedef {{puzzle: Puzzle | null, due: number, rights: number, changed: number}} Mistake  It has been answered rightly
 *   so many times running. Once it is learnt, it has no puzzle.
 * @typedef {object} Diary
 * @property {string | null} me  the player whose games these are, if that has been chosen
 * @property {Decision[]} puzzles
 * @property {Record<string, {stamp: string, decisions: Decision[]}>} games  by id; the stamp tells if it has changed
 * @property {Record<string, Mistake>} mistakes
 */

const HOUR = 60 * 60 * 1000;
const GAPS = [1, 2, 4]; // days until a mistake comes back, by the right answers running; after one more it is learnt
const EARLY = 4 * HOUR; // so that "tomorrow" does not depend on the time of day
const MOST_KEPT = 5000; // decisions from puzzles, and as many from games

/** @param {any} found @returns {found is Diary} */
function isDiary(found) {
  const games = Object.values(found?.games ?? {});
  const lists = [found?.puzzles, ...games.map((game) => game?.decisions)];
  const areDecisions = lists.every((list) => Array.isArray(list) && list.every((one) => one?.familiar));
  return (
    found?.format === 1 && areDecisions && Boolean(found.games) && Object.values(found.mistakes ?? [0]).every(Boolean)
  );
}

/** @returns {Diary} */
export function loadDiary() {
  const found = read(TRAINER) ?? { format: 1, me: null, puzzles: [], games: {}, mistakes: {} };
  if (!isDiary(found)) throw new Refusal("your progress was saved by a newer version of the app, and is left alone");
  return found;
}

/** It is read afresh each time, as another tab may have added to it. @param {(diary: Diary) => void} change */
export function changeDiary(change) {
  const diary = loadDiary();
  change(diary);
  diary.puzzles = diary.puzzles.slice(-MOST_KEPT);
  let kept = 0;
  for (const id of Object.keys(diary.games).sort().reverse()) {
    kept += diary.games[id].decisions.length;
    if (kept > MOST_KEPT) diary.games[id].decisions = [];
  }
  write(TRAINER, diary);
}

/** Add one from a backup. @param {unknown} other */
export function addDiary(other) {
  if (!isDiary(other)) throw new Refusal("the progress in that backup is damaged, or from a newer version");
  changeDiary((diary) => {
    const known = new Set(diary.puzzles.map((one) => JSON.stringify(one)));
    diary.puzzles.push(...other.puzzles.filter((one) => !known.has(JSON.stringify(one))));
    diary.puzzles.sort((one, next) => one.at - next.at);
    diary.games = { ...other.games, ...diary.games };
    diary.me ??= other.me;
    for (const [key, mistake] of Object.entries(other.mistakes)) {
      if (mistake.changed > (diary.mistakes[key]?.changed ?? -1)) diary.mistakes[key] = mistake;
    }
  });
}

/** A mistake once it has been answered. @param {Puzzle} puzzle @param {number} rights @returns {Mistake} */
export function scheduled(puzzle, rights) {
  const [changed, isLearnt] = [Date.now(), rights >= GAPS.length];
  return {
    puzzle: isLearnt ? null : puzzle,
    due: isLearnt ? 0 : changed + GAPS[rights] * 24 * HOUR - EARLY,
    rights,
    changed,
  };
}

/** The days until it comes back; undefined if it is learnt. @param {number} rights @returns {number | undefined} */
export function gapAfter(rights) {
  return GAPS[rights];
}

/** Those still to be learnt, the first due first. @param {Diary} diary */
export function openMistakes({ mistakes }) {
  const open = Object.entries(mistakes).flatMap(([key, { puzzle, due, rights }]) =>
    puzzle ? { key, puzzle, due, rights } : [],
  );
  return open.sort((one, other) => one.due - other.due);
}
