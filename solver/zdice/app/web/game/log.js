// A game as the log that `zdice coach --log` resumes and `zdice validate` reads.

import { actionOf, readKey } from "../rules/play.js";
import { isStart } from "../rules/position.js";
import { gameFingerprintsOf, Refusal } from "../rules/ruleset.js";
import { standingFrom } from "../rules/standing.js";
import { onTurn } from "./moments.js";

/** @import {Rules} from "../rules/ruleset.js" */
/** @import {Standing} from "../rules/standing.js" */
/** @import {Table} from "../rules/table.js" */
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

/** Whether a reader would tell this standing from its scores and its seat. @param {Rules} rules @param {Standing} standing */
function scoresTell({ settings }, { scores, seat, closing, tiebreak }) {
  try {
    const told = standingFrom(settings, scores, seat);
    return `${told.closing} ${told.tiebreak}` === `${closing} ${tiebreak}`;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

/** The rows of a change to the table, as zdice/reading/logged_table.py writes them.
 * @param {Game} game @param {Table} before @param {Table} after @returns {Row[]} */
function changeRows({ rules, players }, before, after) {
  const { seats, standing } = after;
  /** @param {Table} table @param {number} player */
  const scoreOf = (table, player) => table.standing.scores[table.seats.indexOf(player)];
  /** @param {string} action @param {number[]} some */
  const rows = (action, some) =>
    some.map((one) => ({
      player: players[one].name,
      action,
      score: ["set", "join"].includes(action) ? scoreOf(after, one) : "",
    }));
  const [stayed, joined] = [
    before.seats.filter((one) => seats.includes(one)),
    seats.filter((one) => !before.seats.includes(one)),
  ];
  const found = [
    ...rows(
      "leave",
      before.seats.filter((one) => !seats.includes(one)),
    ),
    ...rows("join", joined),
    ...rows("seat", `${[...stayed, ...joined]}` === `${seats}` ? [] : seats),
    ...rows(
      "set",
      seats.filter((one) => stayed.includes(one) && scoreOf(before, one) !== scoreOf(after, one)),
    ),
  ];
  if (standing.winners.length)
    return [
      ...found,
      ...rows(
        "wins",
        standing.winners.map((seat) => seats[seat]),
      ),
    ];
  if (!scoresTell(rules, standing))
    found.push(
      ...rows(
        standing.tiebreak ? "tiebreak" : "final",
        standing.closing.map((seat) => seats[seat]),
      ),
    );
  const onlyScores = found.length && onTurn(before) === onTurn(after) && found.every(({ action }) => action === "set");
  return onlyScores ? found : [...found, ...rows("turn", [onTurn(after)])];
}

/** @param {Game} game */
function rowsOf(game) {
  const { rules, players, steps } = game;
  /** @type {Row[]} */
  const rows = [];
  /** The turn's latest row, on which the next action is written. @type {Row} */
  let latest = {};
  let [turn, roll] = [0, 0];
  for (const { before, move, after } of steps) {
    const player = players[onTurn(before)].name;
    if (move.type === "scores" || move.type === "table") {
      rows.push(...changeRows(game, before, after));
    } else if (move.type === "total" || (move.type === "pick" && move.action === "stop" && rows.at(-1) !== latest)) {
      latest = { player, turn: move.type === "total" ? ++turn : turn }; // a stop after a correction has its own row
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
  return rows.length ? rows : [{ player: game.player.name, action: "turn" }]; // a row on which to name the players
}

/** @param {Game} game */
export function logOf(game) {
  const heading = { players: game.namesAt(game.moments[0]).join(), rules: rulesCell(game.rules) };
  const rows = rowsOf(game).map((row, at) => /** @type {Row} */ ({ game: 1, ...row, ...(at ? {} : heading) }));
  const lines = [COLUMNS, ...rows.map((row) => COLUMNS.map((column) => cell(row[column] ?? "")))];
  return lines.map((cells) => `${cells.join()}\n`).join("");
}
