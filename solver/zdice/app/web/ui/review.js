// Looking back on a game: its graph, luck and skill, and the worst decisions to try again.

import { gradeOf, review } from "../game/judge.js";
import { brainsOf } from "../rules/position.js";
import { cardsFor } from "../trainer/lessons.js";
import { challenge } from "./challenge.js";
import { backLink, button, element, heading, sheet, whileWorking } from "./dom.js";
import { exportLog } from "./game-menu.js";
import { graph } from "./graph.js";
import { hueOf } from "./scoreboard.js";
import { choicePhrase } from "./tutor.js";
import { measureOf, plural } from "./words.js";

/** @import {Game} from "../game/game.js" */
/** @import {Review, Slip} from "../game/judge.js" */
/** @import {Advisor} from "../solver/advisor.js" */

/** @param {Game} game @param {Slip} slip */
async function tryAgain(game, { moment, advice }) {
  const where = { ...moment, names: game.namesAt(moment) };
  sheet("What would you do?", challenge(game.rules, await cardsFor(game.rules), where, advice));
}

/** @param {Game} game @param {Review} found */
function chancesGraph(game, { points, slips }) {
  const lines = [...game.scores.keys()].map((player) => ({
    name: game.players[player].name,
    values: points.map((worths) => worths.get(player) ?? null),
    hue: hueOf(player),
    marks: slips.filter((slip) => slip.player === player).map(({ point }) => point),
  }));
  const highest = Math.max(...lines[0].values.map(Number), 1);
  const drawn = game.isAlone
    ? graph("The score through the game", lines, [0, Math.ceil(highest / 2) * 2], String)
    : graph("Each player’s chance to win through the game", lines, [0, 1], (chance) => `${chance * 100}%`);
  return element("figure", {}, element("figcaption", {}, game.isAlone ? "Score" : "Chance to win"), drawn);
}

/** @param {Game} game @param {Review} found */
function luckAndSkill(game, { records }) {
  const { change } = measureOf(game.objectiveAt(game.now));
  const rows = [...game.scores].map(([player, score]) => {
    const { luck, skill, decisions } = records[player];
    const name = game.players[player].name + (game.now.seats.includes(player) ? "" : " (left)");
    const cells = [score, change(luck), decisions ? change(skill) : "–"].map((text) => element("td", {}, text));
    return element("tr", {}, element("th.named", { scope: "row", "data-seat": hueOf(player) }, name), cells);
  });
  const heads = ["Player", "score", "luck", "skill"].map((text) => element("th", { scope: "col" }, text));
  const unit = game.isAlone ? "brains" : "points of chance to win";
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
  const { moment, advice, choice, lost, player, turn } = slip;
  const [{ position, standing }, objective] = [moment, game.objectiveAt(moment)];
  const grade = gradeOf(objective, lost);
  const table = `${plural(brainsOf(position), "brain")} and ${plural(position.shotguns, "shotgun")}`;
  return element(
    "li.row",
    {},
    element(
      "span.grow",
      {},
      element("b.mark", { "data-grade": grade }, grade),
      ` · ${measureOf(objective).gap(lost)} `,
      element(
        "small",
        {},
        `${game.players[player].name}, turn ${turn}, on ${standing.scores[standing.seat]}: chose to ${choicePhrase(position, advice, choice)} with ${table}`,
      ),
    ),
    button("", () => tryAgain(game, slip), {}, "Try again"),
  );
}

/** @param {Game} game @param {Advisor} advisor @param {AbortSignal} left */
export function reviewScreen(game, advisor, left) {
  const body = element("div.stack");
  whileWorking(body, "Going through the game…", left, async (report) => {
    const found = await review(game, advisor, report);
    const none = found.records.some(({ decisions }) => decisions)
      ? "None: every decision was right."
      : "No decisions have been entered.";
    const slips = found.slips.map((slip) => slipRow(game, slip));
    return [
      chancesGraph(game, found),
      ...luckAndSkill(game, found),
      element("h2", {}, "The worst decisions"),
      slips.length ? element("ol.list.slips", {}, slips) : element("p", {}, none),
    ];
  });
  return element(
    "main.page",
    {},
    element("header.bar", {}, backLink(`#game/${game.saved.id}`, "Back to the game"), heading("Review")),
    body,
    button("", () => exportLog(game), {}, "Export the log"),
  );
}
