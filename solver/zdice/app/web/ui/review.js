// Looking back on a game: its graph, luck and skill, and the worst decisions to try again.

import { gradeOf, review } from "../game/judge.js";
import { openActions } from "../game/moments.js";
import { writeKey } from "../rules/play.js";
import { brainsOf, diceIn } from "../rules/position.js";
import { actionButtons } from "./advice.js";
import { die } from "./dice.js";
import { backLink, button, element, fill, heading, sheet } from "./dom.js";
import { exportLog } from "./game-menu.js";
import { graph } from "./graph.js";
import { lossesPad } from "./pads.js";
import { piles } from "./piles.js";
import { scoreboard } from "./scoreboard.js";
import { markOf } from "./tutor.js";
import { explanation } from "./why.js";
import { measureOf, plural, sentence } from "./words.js";

/** @import {Game} from "../game/game.js" */
/** @import {Review, Slip} from "../game/judge.js" */
/** @import {Advisor} from "../solver/advisor.js" */

const WORST_SHOWN = 10;

/** The position again, with the answer hidden until a choice is made. @param {Game} game @param {Slip} slip */
function tryAgain(game, { moment, advice }) {
  const { rules } = game;
  const { position, standing, losses } = moment;
  const objective = game.objectiveAt(moment);
  const answer = element("div", { role: "status" });
  /** @param {string} choice */
  const choose = (choice) => {
    const mark = markOf(game, moment, advice, choice);
    actions.update(open, null, { advice, measure: measureOf(objective) });
    fill(
      answer,
      element("p.lead.mark", { "data-grade": mark.grade ?? "Best" }, mark.text),
      explanation(advice, position, objective),
    );
  };
  const open = openActions(rules, { ...moment, picked: null, tapped: [] });
  const actions = actionButtons(rules, choose);
  actions.update(open, null, null);
  const scores = scoreboard(game, null);
  scores.update(standing, null);
  const feet = diceIn(position, "feet").map((kind) => die(rules, writeKey(kind, "feet")));
  const bus = losses.length ? "Run Over: which brain goes?" : position.bus && `The bus: ${position.bus}`;
  sheet(
    "What would you do?",
    scores.node,
    element("div.piles", {}, piles(rules, position)),
    element("div.row.in-hand", {}, feet.length ? feet : "No feet.", element("span.note", {}, bus)),
    losses.length ? lossesPad(rules, losses, choose, null) : actions.node,
    answer,
  );
}

/** @param {Game} game @param {Review} found */
function luckAndSkill(game, { records }) {
  const { change } = measureOf(game.objectiveAt(game.now));
  const rows = records.map(({ luck, skill, decisions }, seat) => {
    const cells = [game.now.standing.scores[seat], change(luck), decisions ? change(skill) : "–"];
    const name = element("th.named", { scope: "row", "data-seat": seat }, game.players[seat].name);
    return element(
      "tr",
      {},
      name,
      cells.map((text) => element("td", {}, text)),
    );
  });
  const heads = ["Player", "score", "luck", "skill"].map((text) => element("th", { scope: "col" }, text));
  const unit = game.players.length > 1 ? "points of chance to win" : "brains";
  return [
    element("table.figures", {}, element("thead", {}, element("tr", {}, heads)), element("tbody", {}, rows)),
    element(
      "p.note",
      {},
      `In ${unit}. Luck is what a player’s own dice gave, and skill is what their decisions gave away: 0 is perfect. A turn given by its total counts as all luck.`,
    ),
  ];
}

/** @param {Game} game @param {Slip} slip */
function slipRow(game, slip) {
  const { position, standing } = slip.moment;
  const grade = gradeOf(game, slip.lost);
  const cost = measureOf(game.objectiveAt(slip.moment)).gap(slip.lost);
  const table = `${plural(brainsOf(position), "brain")} and ${plural(position.shotguns, "shotgun")}, on ${standing.scores[standing.seat]}`;
  return element(
    "li.row",
    {},
    element(
      "span.grow",
      {},
      element("b.mark", { "data-grade": grade }, grade),
      ` · ${cost} `,
      element("small", {}, `${game.players[standing.seat].name}: ${table}`),
    ),
    button("", () => tryAgain(game, slip), {}, "Try again"),
  );
}

/** @param {Game} game @param {Advisor} advisor @param {AbortSignal} left */
export function reviewScreen(game, advisor, left) {
  const progress = element("progress", { max: 1, value: 0, "aria-label": "Going through the game" });
  const body = element("div.stack", {}, element("p.note", {}, "Going through the game…"), progress);
  /** @param {number} share */
  const report = (share) => {
    left.throwIfAborted();
    progress.setAttribute("value", String(share));
  };
  /** @param {Review} found */
  const show = (found) => {
    const none = found.records.some(({ decisions }) => decisions)
      ? "None: every decision was right."
      : "No decisions have been entered.";
    fill(
      body,
      element(
        "figure",
        {},
        element("figcaption", {}, game.players.length > 1 ? "Chance to win" : "Score"),
        graph(
          game.players.map(({ name }) => name),
          found,
        ),
      ),
      luckAndSkill(game, found),
      element("h2", {}, "The worst decisions"),
      found.slips.length
        ? element(
            "ol.list.slips",
            {},
            found.slips.slice(0, WORST_SHOWN).map((slip) => slipRow(game, slip)),
          )
        : element("p", {}, none),
    );
  };
  review(game, advisor, report).then(show, (error) =>
    fill(body, element("p.problem", { role: "alert" }, sentence(error.message))),
  );
  return element(
    "main.page",
    {},
    element("header.bar", {}, backLink(`#game/${game.saved.id}`, "Back to the game"), heading("Review")),
    body,
    button("", () => exportLog(game), {}, "Export the log"),
  );
}
