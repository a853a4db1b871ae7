// The turn so far: the brains, the shotguns and the cup.

import { range } from "../lists.js";
import { brainsOf } from "../rules/position.js";
import { deadly } from "../rules/ruleset.js";
import { chips } from "./dice.js";
import { element } from "./dom.js";
import { icon } from "./icons.js";
import { plural } from "./words.js";

/** @import {Position} from "../rules/position.js" */
/** @import {Rules} from "../rules/ruleset.js" */

/** @param {Rules} rules @param {Position} position */
export function piles(rules, position) {
  const { lots, shotguns, item } = position;
  const brains = brainsOf(position);
  const marks = range(0, deadly(rules, item)).map((place) =>
    element(place < shotguns ? "span.hit" : "span", {}, icon("shotgun")),
  );
  const shot = `${plural(shotguns, "shotgun")} of ${marks.length}${item ? `, and the ${item}` : ""}`;
  const cup = chips(
    rules,
    lots.map((lot) => lot.cup),
  );
  return [
    element(
      "div.brains",
      { role: "img", "aria-label": plural(brains, "brain") },
      icon("brain"),
      element("b", {}, brains),
    ),
    element("div.shotguns", { role: "img", "aria-label": shot }, marks, item && element("span.item", {}, icon(item))),
    element(
      "div.cup",
      { role: "group", "aria-label": "In the cup" },
      icon("cup"),
      element("span", {}, cup.length ? cup : "empty"),
    ),
  ];
}
