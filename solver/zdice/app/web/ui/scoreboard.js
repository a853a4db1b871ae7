// Everyone's score and chance to win, and the sheet in which scores are corrected.

import { Refusal } from "../rules/ruleset.js";
import { button, element, fill, sheet } from "./dom.js";
import { option, stepper } from "./fields.js";
import { icon } from "./icons.js";
import { percent, sentence } from "./words.js";

/** @import {Game} from "../game/game.js" */

const MOST_IN_A_ROW = 4;
const HIGHEST_SCORE = 999;

/** @param {Game} game @param {(() => unknown) | null} press */
export function scoreboard({ players }, press) {
  const crowded = players.length > MOST_IN_A_ROW;
  const columns = crowded ? Math.ceil(players.length / 2) : players.length;
  const classes = crowded ? ".scoreboard.crowded" : ".scoreboard";
  const node = press ? button(classes, press, { title: "Correct the scores" }) : element(`div${classes}`);
  node.style.setProperty("--columns", String(columns));
  return {
    node,
    /** @param {import("../rules/standing.js").Standing} standing @param {number[] | null} chances */
    update({ scores, seat: onTurn, winners }, chances) {
      const seats = players.map(({ name }, seat) =>
        element(
          "span.seat",
          {
            "aria-current": winners.length ? winners.includes(seat) : seat === onTurn,
            "data-seat": seat,
            "--chance": chances?.[seat] ?? 0,
          },
          element("span.name", {}, winners.includes(seat) && icon("crown"), name),
          " ",
          element("b.score", {}, scores[seat]),
          " ",
          element("span.chance", {}, chances && percent(chances[seat]), " "),
        ),
      );
      fill(node, seats);
    },
  };
}

/** For a slip, or for joining a game under way. @param {Game} game @param {() => void} changed */
export function correctScores(game, changed) {
  const { standing } = game.now;
  const [scores, problem] = [[...standing.scores], element("p.problem", { role: "alert" })];
  let { seat } = standing;
  const rows = game.players.map(({ name }, own) => {
    const onTurn = option(
      { type: "radio", name: "On turn", checked: own === seat },
      () => {
        seat = own;
      },
      name,
    );
    const score = stepper(`${name}’s score`, scores[own], [0, HIGHEST_SCORE], (value) => {
      scores[own] = value;
    });
    return element("div.row.tight", {}, onTurn, score);
  });
  const save = () => {
    try {
      if (`${scores} ${seat}` !== `${standing.scores} ${standing.seat}`) game.play({ type: "scores", scores, seat });
      dialog.close();
      changed();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fill(problem, sentence(error.message), " To take back a turn, use undo.");
    }
  };
  const dialog = sheet(
    "Scores",
    element("p.note", {}, "Set the banked scores, and mark whose turn it is."),
    element("div.list", {}, rows),
    problem,
    button(".primary", save, {}, "Save"),
  );
}
