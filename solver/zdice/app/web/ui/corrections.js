// The sheets that change a game under way: its scores, and its players.

import { Refusal } from "../rules/ruleset.js";
import { rearranged } from "../rules/table.js";
import { button, element, fill, sheet } from "./dom.js";
import { option, stepper } from "./fields.js";
import { named, playerList } from "./players.js";
import { sentence } from "./words.js";

/** @import {Game} from "../game/game.js" */
/** @import {Move} from "../game/moments.js" */
/** @import {Player} from "../game/store.js" */
/** @import {Child} from "./dom.js" */

const HIGHEST_SCORE = 999;

/** A sheet that saves only onto the game as it was when it opened. If that has moved on, it is opened afresh.
 * @param {string} title @param {Game} game @param {() => void} changed
 * @param {() => {parts: Child[], save: () => void}} make @param {string} notice */
function changeSheet(title, game, changed, make, notice = "") {
  const [opened, { parts, save }] = [game.saved.changed, make()];
  const problem = element("p.problem", { role: "alert" }, notice);
  const submit = () => {
    game.catchUp();
    const isStale = game.saved.changed !== opened;
    try {
      if (!isStale) save();
      dialog.close();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fill(problem, sentence(error.message));
    }
    changed();
    if (isStale)
      changeSheet(title, game, changed, make, "The game has moved on, so nothing was saved. It now stands as above.");
  };
  const dialog = sheet(title, ...parts, problem, button(".primary", submit, {}, "Save"));
}

/** The move to this table, or none if it is the same.
 * @param {Game} game @param {number[]} seats @param {number[]} scores @param {number | null} onTurn @returns {Move[]} */
function movesTo({ rules, now, isOver }, seats, scores, onTurn) {
  const [isSameTurn, was] = [onTurn === null || onTurn === now.seats[now.standing.seat], now.standing.scores];
  if (`${seats} ${scores}` === `${now.seats} ${was}` && isSameTurn) return [];
  if (isOver) throw new Refusal("this game is over; undo its last turn to change it, or play again first");
  if (now.losses.length) throw new Refusal("first say which brain is given up");
  return [{ type: "table", ...rearranged(rules.settings, now, seats, scores, onTurn) }];
}

/** For a slip, or for joining a game under way. @param {Game} game @param {() => void} changed */
export function correctScores(game, changed) {
  changeSheet("Scores", game, changed, () => {
    const { seats, standing } = game.now;
    const scores = [...standing.scores];
    let { seat } = standing;
    const rows = game.namesAt(game.now).map((name, own) => {
      const choose = () => {
        seat = own;
      };
      const score = stepper(`${name}’s score`, scores[own], [0, HIGHEST_SCORE], (value) =>
        scores.splice(own, 1, value),
      );
      return element(
        "div.row.tight",
        {},
        option({ type: "radio", name: "On turn", checked: own === seat }, choose, name),
        score,
      );
    });
    const save = () => {
      const moves = movesTo(game, seats, scores, seats[seat]);
      // Of a game that is joined under way nothing else is known, so the scores must tell which round it is.
      const isJoined = game.saved.moves.every(({ type }) => type === "scores" || type === "table");
      if (moves.length) game.play(isJoined ? [{ type: "scores", scores, seat }] : moves);
    };
    const note = element("p.note", {}, "Set the banked scores, and mark whose turn it is.");
    return { parts: [note, element("div.list", {}, rows)], save };
  });
}

/** @param {Game} game @param {() => void} changed */
export function changePlayers(game, changed) {
  changeSheet("Players", game, changed, () => {
    /** @type {(Player & {number?: number})[]} */
    const seated = game.now.seats.map((number) => ({ ...game.players[number], number }));
    const save = () => {
      const players = [...game.players];
      const away = players.filter((_, number) => !seated.some((player) => player.number === number));
      const seats = named(
        seated,
        away.map(({ name }) => name),
      ).map(({ number, ...player }) => {
        const earlier = away.find(({ name }) => name.toLowerCase() === player.name.toLowerCase());
        if (earlier && number !== undefined)
          throw new Refusal(`${earlier.name} has played tonight, so that name is taken`);
        const own = number ?? (earlier ? game.players.indexOf(earlier) : players.length);
        players[own] = { ...earlier, ...player };
        return own;
      });
      if (game.isAlone && seats.length > 1)
        throw new Refusal("a game alone is played for brains; start a new one for two");
      const moves = movesTo(
        game,
        seats,
        seats.map((player) => game.scores.get(player) ?? 0),
        null,
      );
      if (moves.length) game.play(moves, { players });
      else game.save({ players });
    };
    const note = element(
      "p.note",
      {},
      "A newcomer starts on 0. One who comes back, by the same name, has their score again.",
    );
    return { parts: [playerList(seated, game.isAlone ? 1 : 2), note], save };
  });
}
