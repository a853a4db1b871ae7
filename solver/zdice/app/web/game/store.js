// What the app keeps in the browser: each game under a key of its own, and the last set-up. docs/app.md has the format.

/** @import {Move} from "./moments.js" */

/**
 * @typedef {"always" | "mistakes" | "review"} Mode  When advice is shown.
 * @typedef {{name: string, advised: boolean, bot?: string}} Player  A bot is the app, playing by that strategy.
 * @typedef {{target: number, ending: string, tiebreak: string, refill: string}} Chosen  The settings of a set-up.
 * @typedef {{set: string, settings: Chosen, players: Player[], mode: Mode, practice: boolean}} Setup
 * @typedef {Setup & {id: string, fingerprint: string, changed: number, moves: Move[], undone: Move[]}} Saved
 */

const FORMAT = 1;
const [GAME, SETUP] = ["zdice.game.", "zdice.setup."];

/** What could not be stored, so that play can go on until the page is closed. @type {Map<string, string>} */
const unsaved = new Map();

/** Fires "trouble" when storing starts or stops failing, and "game" when another tab changes a game. */
export const storeEvents = new EventTarget();

export function storageFails() {
  return unsaved.size > 0;
}

/** @param {string} key @param {object} content */
function write(key, content) {
  const failed = storageFails();
  unsaved.set(key, JSON.stringify({ format: FORMAT, ...content }));
  try {
    for (const [waiting, text] of unsaved) {
      localStorage.setItem(waiting, text);
      unsaved.delete(waiting);
    }
  } catch {
    // The storage is full or forbidden. It stays in `unsaved`, and is tried again after the next tap.
  }
  if (failed !== storageFails()) storeEvents.dispatchEvent(new Event("trouble"));
}

/** Null if nothing is there that this version can read; whatever is there is then left alone. @param {string} key */
function read(key) {
  try {
    const content = JSON.parse(unsaved.get(key) ?? localStorage.getItem(key) ?? "null");
    return content?.format === FORMAT ? content : null;
  } catch {
    return null;
  }
}

function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

/** @param {Saved} game */
export function saveGame(game) {
  write(GAME + game.id, game);
}

/** @param {string} id @returns {Saved | null} */
export function loadGame(id) {
  const game = read(GAME + id);
  return game && [game.players, game.moves, game.undone].every(Array.isArray) ? game : null;
}

/** @param {string} id */
export function deleteGame(id) {
  unsaved.delete(GAME + id);
  if (storedKeys().includes(GAME + id)) localStorage.removeItem(GAME + id);
}

/** The games, latest first, and how many more are damaged or from a newer version. */
export function savedGames() {
  const keys = [...new Set([...storedKeys(), ...unsaved.keys()])].filter((key) => key.startsWith(GAME));
  const games = keys.flatMap((key) => loadGame(key.slice(GAME.length)) ?? []);
  return { games: games.sort((one, other) => other.changed - one.changed), unreadable: keys.length - games.length };
}

/** @param {Setup} setup */
export function saveSetup(setup) {
  write(SETUP + (setup.practice ? "practice" : "table"), setup);
}

/** @param {boolean} practice @returns {Setup | null} */
export function lastSetup(practice) {
  return read(SETUP + (practice ? "practice" : "table"));
}

window.addEventListener("storage", ({ key }) => {
  if (key?.startsWith(GAME)) storeEvents.dispatchEvent(new Event("game"));
});
