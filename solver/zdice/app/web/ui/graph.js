// A graph with a line for each player or rule, named at its end.

import { drawing } from "./icons.js";

/** @typedef {{name: string, values: (number | null)[], hue: number | null, marks?: number[]}} Line  It has no value
 *   while its player is away. With no hue it is dashed. The marks are places among the values. */

const [WIDTH, HEIGHT, LEFT, RIGHT, EDGE] = [336, 180, 38, 58, 10];
const LABEL_HEIGHT = 13;
const LONGEST_LABEL = 8; // letters

/** Heights as near those wanted as labels can be without overlapping. @param {number[]} wanted */
function spaced(wanted) {
  const order = [...wanted.keys()].sort((one, other) => wanted[one] - wanted[other]);
  const placed = [...wanted];
  let above = -Infinity;
  for (const [rank, line] of order.entries()) {
    const lowest = HEIGHT - EDGE - (order.length - 1 - rank) * LABEL_HEIGHT;
    above = Math.min(Math.max(wanted[line], above + LABEL_HEIGHT), lowest);
    placed[line] = above;
  }
  return placed;
}

/** @param {string} label @param {Line[]} lines @param {[number, number]} scale @param {(value: number) => string} tick */
export function graph(label, lines, [bottom, top], tick) {
  /** @param {number} point */
  const x = (point) => LEFT + (point / Math.max(lines[0].values.length - 1, 1)) * (WIDTH - LEFT - RIGHT);
  /** @param {number | null | undefined} value */
  const y = (value) => HEIGHT - EDGE - (((value ?? bottom) - bottom) / (top - bottom)) * (HEIGHT - 2 * EDGE);
  const axis = [bottom, (bottom + top) / 2, top].flatMap((value) => [
    drawing("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(value), y2: y(value) }),
    drawing("text", { class: "tick", x: LEFT - 5, y: y(value) + 4 }, tick(value)),
  ]);
  const ends = spaced(lines.map(({ values }) => y(values.at(-1))));
  const drawn = lines.map(({ name, values, hue, marks = [] }, line) => {
    const letters = [...name];
    const short = letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : name;
    const steps = values.map((value, point) =>
      value === null ? "" : `${(values[point - 1] ?? null) === null ? "M" : "L"}${x(point)},${y(value)}`,
    );
    return drawing(
      "g",
      hue === null ? { class: "rule" } : { "data-seat": hue },
      drawing("path", { d: steps.join("") }),
      drawing("text", { x: WIDTH - RIGHT + 6, y: ends[line] + 4 }, short),
      ...marks.map((point) => drawing("circle", { cx: x(point), cy: y(values[point]), r: 4 })),
    );
  });
  return drawing(
    "svg",
    { class: "graph", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    ...axis,
    ...drawn,
  );
}
