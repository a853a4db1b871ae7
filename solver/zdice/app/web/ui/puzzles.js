// The puzzles: first any mistakes that are due to come back, and then new positions.

import { findSet, loadCatalogue, loadRules } from "../data.js";
import { rulesNamed } from "../game/game.js";
import { gradeOf, lostBy } from "../game/judge.js";
import { lastSetup } from "../game/store.js";
import { changeDiary, gapAfter, loadDiary, openMistakes, scheduled } from "../trainer/diary.js";
import { cardsFor, learnFromGames } from "../trainer/lessons.js";
import { decisionOf } from "../trainer/rating.js";
import { challenge } from "./challenge.js";
import { button, element, fill, page, whileWorking } from "./dom.js";
import { setChooser, shortTitle } from "./fields.js";
import { plural } from "./words.js";

/** @import {Action} from "../rules/ruleset.js" */
/** @import {Advisor} from "../solver/advisor.js" */
/** @import {Puzzle} from "../trainer/diary.js" */

/** @param {string} set @param {Advisor} advisor @returns {Promise<Puzzle>} */
async function newPuzzle(set, advisor) {
  const rules = await loadRules(set);
  const { standing, position } = await advisor.ask(rules, "puzzle", await cardsFor(rules), Math.random());
  const names = standing.seat ? ["Rival", "You"] : ["You", "Rival"];
  return {
    set,
    fingerprint: rules.fingerprints[rules.settings.refill],
    settings: rules.settings,
    names,
    standing,
    position,
  };
}

/** The first that is due, and whose rules are to be had. */
async function dueMistake() {
  const due = openMistakes(loadDiary()).filter((mistake) => mistake.due <= Date.now());
  for (const mistake of due)
    if (await rulesNamed(mistake.puzzle).catch(() => null)) return { ...mistake, due: due.length };
  return null;
}

/** @param {number} rights */
function whenBack(rights) {
  const days = gapAfter(rights);
  if (!days) return "That is three times running: you have learnt this one.";
  return `It will come back ${days === 1 ? "tomorrow" : `in ${plural(days, "day")}`}.`;
}

/** @param {string} set @param {Advisor} advisor @param {() => void} next */
async function nextPuzzle(set, advisor, next) {
  const mistake = await dueMistake();
  const puzzle = mistake?.puzzle ?? (await newPuzzle(set, advisor));
  const rules = await rulesNamed(puzzle);
  const objective = puzzle.names.length > 1 ? { standing: puzzle.standing } : {};
  const [cards, advice] = [
    await cardsFor(rules),
    await advisor.ask(rules, "advice", puzzle.position, objective, false),
  ];
  const footer = element("footer.sticky", { hidden: true });
  /** @param {string} choice */
  const answered = (choice) => {
    const isRight = !gradeOf(objective, lostBy(advice, [choice]));
    const [now, rights] = [Date.now(), mistake && isRight ? mistake.rights + 1 : 0];
    changeDiary((diary) => {
      // One that has been seen before is not rated.
      if (!mistake) diary.puzzles.push(decisionOf(rules, cards, puzzle, advice, /** @type {Action} */ (choice), now));
      if (mistake || !isRight)
        diary.mistakes[mistake?.key ?? `puzzle ${now} ${diary.puzzles.length}`] = scheduled(puzzle, rights);
    });
    fill(
      footer,
      (mistake || !isRight) && element("p.note", {}, whenBack(rights)),
      button(".primary", next, {}, "Next puzzle"),
    );
    footer.hidden = false;
  };
  const source = puzzle.origin === "game" ? "From one of your games" : "One that you missed";
  const about = mistake && `${source} · ${shortTitle(puzzle.set, rules.title)} · ${mistake.due} due`;
  return [about && element("p.notice.returning", {}, about), challenge(rules, cards, puzzle, advice, answered), footer];
}

/** @param {string | undefined} wanted  a set's id; without one, the set last played
 * @param {Advisor} advisor @param {AbortSignal} left */
export async function puzzleScreen(wanted, advisor, left) {
  const { sets, usual } = await loadCatalogue();
  const { id } = await findSet(wanted ?? sets.find((set) => set.id === lastSetup(false)?.set)?.id ?? usual.set);
  const body = element("div.stack");
  const next = () => {
    scrollTo(0, 0);
    whileWorking(body, "Finding a puzzle…", left, async (report) => {
      await learnFromGames(advisor, report);
      return nextPuzzle(id, advisor, next);
    });
  };
  next();
  const screen = page("Puzzles", body);
  screen.classList.add("puzzles");
  screen.querySelector("header")?.append(setChooser(sets, id, (other) => location.replace(`#puzzles/${other}`)));
  return screen;
}
