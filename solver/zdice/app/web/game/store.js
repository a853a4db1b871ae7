// What the app keeps in the browser, each thing under a key of its own. docs/app.md has the formats.

import { range } from "../lists.js";

/** @import {Rules} from "../rules/ruleset.js" */
/** @import {Move} from "./moments.js" */

/**
 * @typedef {"always" | "mistakes" | "review"} Mode  When advice is shown.
 * @typedef {{name: string, advised: boolean, bot?: string, wins?: number}} Player  A bot is the app, playing by that
 *   strategy. The wins are those of the night's earlier games.
 * @typedef {{target: number, ending: string, tiebreak: string, refill: string}} Chosen  The settings of a set-up.
 * @typedef {{set: string, settings: Chosen, players: Player[], mode: Mode, practice: boolean, evenSeats?: boolean}} Setup
 * @typedef {Setup & {id: string, fingerprint: string, changed: number, seats: number[], moves: Move[], undone: Move[]}}
 *   Saved  Its players are all who have come tonight, and `seats` those with whom it began.
 */

export const GAME = "zdice.game.";
export const SETUP = "zdice.setup.";
export const RULES = "zdice.rules.";
export const TRAINER = "zdice.trainer";
const GAME_FORMAT = 2; // all else is in format 1

/** What could not be stored, so that play can go on until the page is closed. @type {Map<string, string>} */
const unsaved = new Map();

/** Fires "trouble" when storing starts or stops failing, and "game" when another tab changes a game. */
export const storeEvents = new EventTarget();

export function storageFails() {
  return unsaved.size > 0;
}

/** @param {string} key @param {object} content */
export function write(key, content) {
  const failed = storageFails();
  unsaved.set(key, JSON.stringify({ format: 1, ...content }));
  for (const [waiting, text] of unsaved) {
    try {
      localStorage.setItem(waiting, text);
      unsaved.delete(waiting);
    } catch {
      // The storage is full or forbidden. It stays in `unsaved`, and is tried again after the next tap.
    }
  }
  if (failed !== storageFails()) storeEvents.dispatchEvent(new Event("trouble"));
}

/** Whatever is there, in any format; null if nothing is. @param {string} key */
export function read(key) {
  try {
    return JSON.parse(unsaved.get(key) ?? localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} start */
export function keysFrom(start) {
  let stored = /** @type {string[]} */ ([]);
  try {
    stored = Object.keys(localStorage);
  } catch {
    // The storage is forbidden.
  }
  return [...new Set([...stored, ...unsaved.keys()])].filter((key) => key.startsWith(start));
}

/** @param {Saved} game */
export function saveGame(game) {
  write(GAME + game.id, { ...game, format: GAME_FORMAT });
}

/** @param {any} players */
function arePlayers(players) {
  return Array.isArray(players) && players.length > 0 && players.every((player) => typeof player?.name === "string");
}

/** Null if it is missing, damaged or from a newer version. @param {string} id @returns {Saved | null} */
export function loadGame(id) {
  const stored = read(GAME + id);
  if (![1, GAME_FORMAT].includes(stored?.format) || stored.id !== id || !arePlayers(stored.players)) return null;
  const game = stored.format === 1 ? { ...stored, seats: range(0, stored.players.length) } : stored;
  return [game.seats, game.moves, game.undone].every(Array.isArray) ? game : null;
}

/** @param {string} key */
function remove(key) {
  unsaved.delete(key);
  if (keysFrom(key).includes(key)) localStorage.removeItem(key);
}

/** A house set goes with the last of its games. @param {string} id */
export function deleteGame(id) {
  remove(GAME + id);
  const needed = keysFrom(GAME).map((key) => RULES + read(key)?.fingerprint);
  for (const key of keysFrom(RULES)) if (!needed.includes(key)) remove(key);
}

/** The games, latest first, and how many more are damaged or from a newer version. */
export function savedGames() {
  const keys = keysFrom(GAME);
  const games = keys.flatMap((key) => loadGame(key.slice(GAME.length)) ?? []);
  return { games: games.sort((one, other) => other.changed - one.changed), unreadable: keys.length - games.length };
}

/** @param {Setup} setup */
export function saveSetup(setup) {
  write(SETUP + (setup.practice ? "practice" : "table"), setup);
}

/** @param {boolean} practice @returns {Setup | null} */
export function lastSetup(practice) {
  const setup = read(SETUP + (practice ? "practice" : "table"));
  return setup?.format === 1 && arePlayers(setup.players) && setup.settings ? setup : null;
}

/** A house set is kept beside its games, as a later version of the app may not have it.
 * @param {string} fingerprint @param {Rules} rules */
export function keepRules(fingerprint, rules) {
  if (!keysFrom(RULES).includes(RULES + fingerprint)) write(RULES + fingerprint, { rules });
}

/** @param {string} fingerprint @returns {Rules | null} */
export function keptRules(fingerprint) {
  const kept = read(RULES + fingerprint);
  return kept?.format === 1 ? kept.rules : null;
}

window.addEventListener("storage", ({ key }) => {
  if (key === null || key.startsWith(GAME)) storeEvents.dispatchEvent(new Event("game"));
});
