// A game as the log that `zdice coach --log` resumes and `zdice validate` reads.

import { actionOf, readKey } from "../rules/play.js";
import { isStart } from "../rules/position.js";
import { gameFingerprintsOf } from "../rules/ruleset.js";

/** @import {Rules} from "../rules/ruleset.js" */
/** @import {Game} from "./game.js" */
/** @typedef {Record<string, string | number>} Row */

const COLUMNS = "game,player,turn,roll,die1,face1,die2,face2,die3,face3,bus,gave_up,action,score,players,rules".split(
  ",",
);

/** Text that a spreadsheet will not take for a formula, quoted if need be. @param {string | number} content */
function cell(content) {
  const text = String(content).replace(/^[=+\-@\t\r]/, "'$&");
  return /[",\n\r]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {Rules} rules @param {string[]} roll @returns {Row} */
function diceCells(rules, roll) {
  /** @type {Row} */
  const cells = {};
  let place = 0;
  for (const { kind, face } of [...roll].sort().map(readKey)) {
    place += 1;
    if (kind === null) cells.bus = face;
    else Object.assign(cells, { [`die${place}`]: rules.dice[kind].name, [`face${place}`]: face });
  }
  return cells;
}

/** @param {Rules} rules */
function rulesCell(rules) {
  const usual = new Map(Object.entries(rules.namedSettings));
  const changed = Object.entries(rules.settings).filter(([key, value]) => usual.get(key) !== value);
  const settings = [...rules.changes, ...changed.map((pair) => pair.join("="))];
  const words = [rules.name, ...settings.map((setting) => (setting.includes(" ") ? `'${setting}'` : setting))];
  return `rules ${gameFingerprintsOf(rules)[rules.settings.refill]} (${words.join(" ")})`;
}

/** @param {Game} game */
function rowsOf({ rules, players, steps }) {
  /** @type {Row[]} */
  const rows = [];
  /** The turn's latest row, on which the next action is written. @type {Row} */
  let latest = {};
  let [turn, roll] = [0, 0];
  for (const { before, move, after } of steps) {
    const player = players[before.standing.seat].name;
    if (move.type === "scores") {
      const corrected = [...move.scores.entries()].filter(([seat, score]) => score !== before.standing.scores[seat]);
      const sets = corrected.map(([seat, score]) => ({ player: players[seat].name, action: "set", score }));
      // A turn's rows stay together, so a correction made part-way through it stands before them.
      rows.splice(isStart(rules, before.position) ? rows.length : rows.length - roll, 0, ...sets);
      if (move.seat !== before.standing.seat) rows.push({ player: players[move.seat].name, action: "turn" });
    } else if (move.type === "total") {
      latest = { player, turn: ++turn };
      rows.push(latest);
    } else if (move.type === "loss") {
      latest.gave_up = move.name;
    } else if (move.type === "die" && after.rolled && !after.tapped.length) {
      [turn, roll] = isStart(rules, before.position) ? [turn + 1, 1] : [turn, roll + 1];
      if (roll > 1) latest.action = actionOf(after.rolled.roll);
      latest = { player, turn, roll, ...diceCells(rules, after.rolled.roll) };
      rows.push(latest);
    }
    if (after.ended && after.ended !== before.ended) {
      Object.assign(latest, { action: after.ended.how === "bust" ? "bust" : "stop", score: after.ended.score });
    }
  }
  return rows;
}

/** @param {Game} game */
export function logOf(game) {
  const heading = { players: game.players.map(({ name }) => name).join(), rules: rulesCell(game.rules) };
  const rows = rowsOf(game).map((row, at) => /** @type {Row} */ ({ game: 1, ...row, ...(at ? {} : heading) }));
  const lines = [COLUMNS, ...rows.map((row) => COLUMNS.map((column) => cell(row[column] ?? "")))];
  return lines.map((cells) => `${cells.join()}\n`).join("");
}
