// The night's tally, and its next game.

import { startGame } from "../game/game.js";
import { button, element, fill, sheet } from "./dom.js";
import { hueOf } from "./scoreboard.js";
import { sentence } from "./words.js";

/** @import {Game} from "../game/game.js" */
/** @import {Advisor} from "../solver/advisor.js" */

/** Those at the table, and any who won before they left; the most wins first. @param {Game} game */
export function tally(game) {
  const all = game.tally.map((player, number) => ({ ...player, number }));
  const shown = all.filter(({ wins, number }) => wins || game.now.seats.includes(number));
  const items = shown
    .sort((one, other) => other.wins - one.wins)
    .map(({ name, wins, number }) =>
      element("li", { "data-seat": hueOf(number) }, element("span", {}, name), " ", element("b", {}, wins)),
    );
  return element("figure.tally", {}, element("figcaption", {}, "Wins tonight"), element("ul", {}, items));
}

/** Everyone keeps their place round the table, so to choose who starts is to choose the order.
 * @param {Game} game @param {Advisor} advisor */
export function playAgain(game, advisor) {
  const { seats, standing } = game.now;
  const [names, problem] = [game.namesAt(game.now), element("p.problem", { role: "alert" })];
  /** @param {number} first */
  const begin = (first) =>
    startGame({ ...game.saved, players: game.tally }, advisor, [...seats.slice(first), ...seats.slice(0, first)]).then(
      (id) => location.assign(`#game/${id}`),
      (error) => fill(problem, sentence(error.message)),
    );
  if (game.isAlone) return begin(0);
  /** @param {number} seat @param {string} who @param {string} classes */
  const choice = (seat, who, classes = "") =>
    button(`.starter${classes}`, () => begin(seat), {}, element("span", {}, who), " ", element("b", {}, names[seat]));
  sheet(
    "Who starts?",
    choice(standing.winners[0], "The winner", ".primary"),
    choice(1, "The next player"),
    choice(0, "The same player"),
    problem,
  );
}
