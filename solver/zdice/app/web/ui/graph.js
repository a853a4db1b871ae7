// The graph of a game: a line for each player, named at its end, with the slips marked on it.

import { drawing } from "./icons.js";

/** @import {Review} from "../game/judge.js" */

const [WIDTH, HEIGHT, LEFT, RIGHT, EDGE] = [336, 180, 38, 58, 10];
const LABEL_HEIGHT = 13;
const LONGEST_LABEL = 8; // letters

/** Heights as near those wanted as labels can be without overlapping. @param {number[]} wanted */
function spaced(wanted) {
  const order = [...wanted.keys()].sort((one, other) => wanted[one] - wanted[other]);
  const placed = [...wanted];
  let above = -Infinity;
  for (const [rank, seat] of order.entries()) {
    const lowest = HEIGHT - EDGE - (order.length - 1 - rank) * LABEL_HEIGHT;
    above = Math.min(Math.max(wanted[seat], above + LABEL_HEIGHT), lowest);
    placed[seat] = above;
  }
  return placed;
}

/** @param {string[]} names @param {Review} review */
export function graph(names, { points, slips }) {
  const alone = names.length === 1;
  const top = alone ? Math.ceil(Math.max(...points.flat(), 1) / 2) * 2 : 1;
  /** @param {number} point */
  const x = (point) => LEFT + (point / Math.max(points.length - 1, 1)) * (WIDTH - LEFT - RIGHT);
  /** @param {number} value */
  const y = (value) => HEIGHT - EDGE - (value / top) * (HEIGHT - 2 * EDGE);
  const axis = [0, top / 2, top].flatMap((value) => [
    drawing("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(value), y2: y(value) }),
    drawing("text", { class: "tick", x: LEFT - 5, y: y(value) + 4 }, alone ? `${value}` : `${value * 100}%`),
  ]);
  const ends = spaced(points[points.length - 1].map(y));
  const lines = names.map((name, seat) => {
    const letters = [...name];
    const label = letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : name;
    const own = slips.filter(({ moment }) => moment.standing.seat === seat);
    return drawing(
      "g",
      { "data-seat": seat },
      drawing("polyline", { points: points.map((values, point) => `${x(point)},${y(values[seat])}`).join(" ") }),
      drawing("text", { x: WIDTH - RIGHT + 6, y: ends[seat] + 4 }, label),
      ...own.map(({ point }) => drawing("circle", { cx: x(point), cy: y(points[point][seat]), r: 4 })),
    );
  });
  const label = alone ? "The score through the game" : "Each player’s chance to win through the game";
  return drawing(
    "svg",
    { class: "graph", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    ...axis,
    ...lines,
  );
}
