// How well the player plays: a rating beside the familiar rules', its graph, and their costliest habit.

import { savedGames } from "../game/store.js";
import { changeDiary, loadDiary, openMistakes } from "../trainer/diary.js";
import { FAMILIAR } from "../trainer/familiar.js";
import { learnFromGames } from "../trainer/lessons.js";
import { costliestHabit, FEWEST, history, PER_POINT, PERFECT, RECENT, rivals } from "../trainer/rating.js";
import { element, page, whileWorking } from "./dom.js";
import { radios } from "./fields.js";
import { graph } from "./graph.js";
import { capital, dayOf, plural, sentence } from "./words.js";

/** @import {Advisor} from "../solver/advisor.js" */
/** @import {Decision} from "../trainer/rating.js" */
/** @typedef {"puzzles" | "games"} Source */

const STAGES = {
  behind: "when behind",
  level: "with the scores close",
  ahead: "when ahead",
  closing: "in the final round",
};
const DOING = { stop: "stopping", roll: "rolling", bus: "taking the bus" };
const SHORT_NAMES = { two: "2 shots", three: "3 rules", card: "Card" };
const STEP = 200; // of the graph's scale

/** "Better than the three rules; short of the win card." @param {number} points @param {ReturnType<typeof rivals>} others */
function comparison(points, others) {
  const gaps = others.map(({ rule, points: theirs }) => ({
    rule,
    gap: Number(theirs.toFixed(2)) - Number(points.toFixed(2)),
  }));
  const [beaten, ahead] = [gaps.filter(({ gap }) => gap >= 0).at(-1), gaps.find(({ gap }) => gap < 0)];
  const parts = [
    beaten && `${beaten.gap ? "better than" : "as good as"} ${FAMILIAR[beaten.rule]}`,
    ahead && `short of ${FAMILIAR[ahead.rule]}`,
  ];
  return sentence(parts.filter(Boolean).join("; "));
}

/** @param {Decision[]} decisions */
function habitText(decisions) {
  const habit = costliestHabit(decisions);
  if (!habit) return "You have no costly habit: your recent decisions lost next to nothing.";
  const { did, best, shotguns, stage, times, lost } = habit;
  const where = `with ${shotguns ? plural(shotguns, "shotgun") : "no shotguns"} ${STAGES[stage]}`;
  return `Your costliest habit is ${DOING[did]} ${where}, where ${DOING[best]} was better: ${["once", "twice"][times - 1] ?? `${times} times`}, for ${(100 * lost).toFixed(1)} points in all.`;
}

/** @param {ReturnType<typeof history>} ratings @param {ReturnType<typeof rivals>} others */
function ratingGraph(ratings, others) {
  const own = ratings.length > 1 ? ratings : [...ratings, ...ratings];
  const lines = others.map(({ rule, rating }) => ({
    name: SHORT_NAMES[rule],
    values: own.map(() => rating),
    hue: null,
  }));
  const lowest = Math.min(...[...own, ...others].map(({ rating }) => rating), PERFECT - STEP);
  const drawn = graph(
    "Your rating over time",
    [...lines, { name: "You", values: own.map(({ rating }) => rating), hue: 3 }],
    [Math.floor(lowest / STEP) * STEP, PERFECT],
    String,
  );
  const days = [own[0], own[own.length - 1]].map(({ at }) => element("span", {}, dayOf(at)));
  return element("figure", {}, drawn, element("figcaption.days", {}, days));
}

/** @param {Decision[]} decisions @param {Source} source */
function standing(decisions, source) {
  if (decisions.length < FEWEST) {
    const how = source === "puzzles" ? "in puzzles" : "in practice, or in games where advice is not always shown";
    return [element("p.notice", {}, `A rating needs ${FEWEST} decisions ${how}. You have made ${decisions.length}.`)];
  }
  const [ratings, others] = [history(decisions), rivals(decisions)];
  const own = ratings[ratings.length - 1];
  const rows = [{ name: "You", ...own }, ...others.map((one) => ({ name: capital(FAMILIAR[one.rule]), ...one }))]
    .sort((one, other) => one.points - other.points)
    .map(({ name, rating, points }) =>
      element(
        name === "You" ? "tr.own" : "tr",
        {},
        element("th", { scope: "row" }, name),
        element("td", {}, points.toFixed(2)),
        element("td", {}, rating),
      ),
    );
  const heads = [`Last ${Math.min(decisions.length, RECENT)} decisions`, "points lost", "rating"].map((text) =>
    element("th", { scope: "col" }, text),
  );
  return [
    element("div.rating", {}, element("b", {}, own.rating), " ", element("p.lead", {}, comparison(own.points, others))),
    ratingGraph(ratings, others),
    element("p.notice.habit", {}, habitText(decisions)),
    element("table.figures.rivals", {}, element("thead", {}, element("tr", {}, heads)), element("tbody", {}, rows)),
    element(
      "p.note",
      {},
      `A rating is ${PERFECT}, less ${PER_POINT} for each point of chance to win lost a decision. The rules are rated on your own positions.`,
    ),
  ];
}

/** @param {string | null} me @param {() => void} changed */
function whoIsYou(me, changed) {
  const players = savedGames().games.flatMap((game) =>
    game.practice ? [] : game.players.filter(({ advised }) => advised),
  );
  const names = [...new Set([...players.map(({ name }) => name), ...(me === null ? [] : [me])])];
  const options = names.map((name) => element("option", { value: name, selected: name === me }, name));
  /** @param {any} event */
  const choose = (event) => {
    changeDiary((diary) => Object.assign(diary, { me: event.target.value || null }));
    changed();
  };
  const select = element(
    "select",
    { onchange: choose },
    element("option", { value: "" }, "The first player with advice"),
    options,
  );
  return names.length > 1 && element("label.note", {}, "At the table, you are", select);
}

/** @param {Advisor} advisor @param {AbortSignal} left */
export function progressScreen(advisor, left) {
  /** @type {Source} */
  let source = "puzzles";
  const body = element("div.stack");
  const draw = () =>
    whileWorking(body, "Going through your games…", left, async (report) => {
      await learnFromGames(advisor, report);
      const diary = loadDiary();
      const inGames = Object.values(diary.games).flatMap(({ decisions }) => decisions);
      const open = openMistakes(diary);
      const due = open.filter((mistake) => mistake.due <= Date.now()).length;
      const toLearn = `${plural(open.length, "mistake")} to learn, ${due || "none"} due now`;
      return [
        ...standing(source === "puzzles" ? diary.puzzles : inGames.sort((one, other) => one.at - other.at), source),
        source === "games" && whoIsYou(diary.me, draw),
        open.length > 0 && element("p", {}, sentence(toLearn)),
        element("a.button", { href: "#puzzles" }, "Go to the puzzles"),
      ];
    });
  /** @param {Source} chosen */
  const choose = (chosen) => {
    source = chosen;
    draw();
  };
  draw();
  return page(
    "Progress",
    radios(
      "Your rating in",
      [
        ["puzzles", "Puzzles"],
        ["games", "Games"],
      ],
      source,
      choose,
      true,
    ),
    body,
  );
}
