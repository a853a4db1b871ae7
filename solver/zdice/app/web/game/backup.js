// Everything that the app has stored, as one file; and that file added to what is stored.

import { Refusal } from "../rules/ruleset.js";
import { addDiary } from "../trainer/diary.js";
import { GAME, keysFrom, loadGame, RULES, read, SETUP, TRAINER, write } from "./store.js";

const KINDS = [GAME, SETUP, RULES, TRAINER];

export function backup() {
  const stored = Object.fromEntries(KINDS.flatMap(keysFrom).map((key) => [key, read(key)]));
  return JSON.stringify({ app: "zdice", format: 1, stored });
}

/** @param {string} text @returns {Record<string, any>} */
function contentsOf(text) {
  let file = null;
  try {
    file = JSON.parse(text);
  } catch {
    // It is refused below.
  }
  if (file?.app !== "zdice") throw new Refusal("that file is not a backup of this app");
  if (file.format !== 1 || !file.stored) throw new Refusal("that backup is from a newer version of the app");
  return file.stored;
}

/** Nothing here is lost: of two copies of a game, the later stays. Returns how many games were taken from the file.
 * @param {string} text */
export function restore(text) {
  let games = 0;
  for (const [key, content] of Object.entries(contentsOf(text))) {
    if (!KINDS.some((kind) => key.startsWith(kind)) || !content?.format) continue;
    const ours = key.startsWith(GAME) ? loadGame(key.slice(GAME.length)) : null;
    if (key === TRAINER) addDiary(content);
    else if (read(key) === null || (ours && content.changed > ours.changed)) {
      write(key, content);
      games += Number(key.startsWith(GAME));
    }
  }
  return games;
}
