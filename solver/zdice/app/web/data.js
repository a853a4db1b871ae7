// The files that `zdice app` generates: fetched from beside the page, or read from the page if it is the only file.

import { remembered } from "./lists.js";
import { Refusal } from "./rules/ruleset.js";

/** @import {Rules} from "./rules/ruleset.js" */

/**
 * @typedef {{id: string, name: string, title: string, aliases: string[], fingerprints: Record<string, string>}}
 *   SetEntry  Its id is "house" or its name.
 * @typedef {{fill?: string, cut?: string, stroke?: string}} Icon
 * @typedef {object} Catalogue
 * @property {SetEntry[]} sets
 * @property {{set: string, settings: import("./game/store.js").Chosen}} usual  for a first game
 * @property {Record<string, string[]>} boxes  what each word adds to the base game
 * @property {Record<string, Icon>} icons
 * @property {string} version
 */

/** @type {Map<string, Promise<any>>} */
const loaded = new Map();

/** @param {string} name */
async function fetched(name) {
  const embedded = document.getElementById(`data/${name}.json`);
  if (embedded) return JSON.parse(embedded.textContent);
  const response = await fetch(`data/${name}.json`).catch(() => null);
  if (response?.ok) return response.json();
  loaded.delete(name);
  throw new Refusal("part of the app could not be loaded; check the connection, and try again");
}

/** @param {string} name */
export function loadData(name) {
  return remembered(loaded, name, () => fetched(name));
}

/** @returns {Promise<Catalogue>} */
export function loadCatalogue() {
  return loadData("catalogue");
}

/** The id of the built-in set that is played with these boxes. @param {string[]} boxes  heroes, santa and bus */
export function setOf(boxes) {
  const [withHeroes, without] = boxes.includes("santa") ? ["sequel", "santa"] : ["heroes", "base"];
  const cup = boxes.includes("heroes") ? withHeroes : without;
  return boxes.includes("bus") ? `${cup}-bus` : cup;
}

/** @param {string} word  a set's id, name or alias, or its boxes: "heroes+bus", where a link makes the + a space */
export async function findSet(word) {
  const { sets, boxes } = await loadCatalogue();
  const wanted = word.trim().toLowerCase().replaceAll("_", "-");
  const dashed = `${wanted.replace(/[\s+]+/g, "-")}-`;
  const named = dashed.match(new RegExp(`(${Object.keys(boxes).join("|")})-`, "gy")) ?? [];
  const byBoxes = named.join("") === dashed ? setOf(named.flatMap((box) => boxes[box.slice(0, -1)])) : null;
  const found =
    sets.find(({ id }) => id === wanted) ??
    sets.find((set) => set.name === word || set.aliases.includes(wanted)) ??
    sets.find(({ id }) => id === byBoxes);
  if (!found)
    throw new Refusal(
      `there is no rule set “${word.slice(0, 40)}” here; choose from ${sets.map(({ id }) => id).join(", ")}`,
    );
  return found;
}

/** @param {string} word @returns {Promise<Rules>} */
export async function loadRules(word) {
  return loadData((await findSet(word)).id);
}
