// Everyone's score and chance to win.

import { button, element, fill } from "./dom.js";
import { icon } from "./icons.js";
import { percent } from "./words.js";

/** @import {Standing} from "../rules/standing.js" */

const MOST_IN_A_ROW = 4;
const HUES = 12; // in the style sheet

/** A player keeps their colour wherever they sit. @param {number} player */
export function hueOf(player) {
  return player % HUES;
}

/** @param {(() => unknown) | null} press */
export function scoreboard(press) {
  const node = press ? button(".scoreboard", press, { title: "Correct the scores" }) : element("div.scoreboard");
  return {
    node,
    /** @param {string[]} names @param {{standing: Standing, seats?: number[]}} table @param {number[] | null} chances */
    update(names, { standing: { scores, seat: onTurn, winners }, seats: players }, chances) {
      const crowded = node.classList.toggle("crowded", names.length > MOST_IN_A_ROW);
      node.style.setProperty("--columns", String(crowded ? Math.ceil(names.length / 2) : names.length));
      const seats = names.map((name, seat) =>
        element(
          "span.seat",
          {
            "aria-current": winners.length ? winners.includes(seat) : seat === onTurn,
            "data-seat": hueOf(players?.[seat] ?? seat),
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
