// What takes the keypad's place: a turn by its total, the choice when Run Over, the app's own roll, and the result.

import { range } from "../lists.js";
import { writeKey } from "../rules/play.js";
import { tally } from "./again.js";
import { die, sampleDie } from "./dice.js";
import { button, element, sheet } from "./dom.js";
import { row, stepper } from "./fields.js";
import { icon } from "./icons.js";
import { capital, lossPhrase, plural } from "./words.js";

/** @import {Game} from "../game/game.js" */
/** @import {Loss} from "../rules/play.js" */
/** @import {Rules} from "../rules/ruleset.js" */
/** @import {Advice} from "../solver/advice.js" */
/** @import {Measure} from "./words.js" */

const ONE_TAP = 17; // the highest total with a key of its own; they fill a grid of five by four
const HIGHEST_TOTAL = 200;

/** @param {(score: number) => void} bank */
export function totalsPad(bank) {
  const askForMore = () => {
    let total = ONE_TAP + 1;
    const done = () => {
      dialog.close();
      bank(total);
    };
    const field = stepper("Brains", total, [1, HIGHEST_TOTAL], (value) => {
      total = value;
    });
    const dialog = sheet("A big turn", row("Brains banked", field), button(".primary", done, {}, "Bank them"));
  };
  return element(
    "div.totals",
    { role: "group", "aria-label": "The turn’s total" },
    button(".bust", () => bank(0), { "data-total": 0 }, icon("shotgun"), "Bust"),
    range(1, ONE_TAP + 1).map((total) =>
      button("", () => bank(total), { "data-total": total, "aria-label": plural(total, "brain") }, total),
    ),
    button(".more", askForMore, {}, "More"),
  );
}

/** @param {Rules} rules @param {Loss[]} losses @param {(name: string) => unknown} giveUp
 * @param {{advice: Advice, measure: Measure} | null} shown */
export function lossesPad(rules, losses, giveUp, shown) {
  const buttons = losses.map(({ name, kind, double }) => {
    const value = shown?.advice.losses.find((loss) => loss.name === name)?.value;
    return button(
      shown?.advice.giveUp === name ? ".best" : "",
      () => giveUp(name),
      { "data-loss": name },
      kind === null
        ? element("span.token", {}, icon("brain"))
        : die(rules, writeKey(kind, double ? "double-brain" : "brain")),
      element(
        "span",
        {},
        capital(lossPhrase(name)),
        element("small", {}, value !== undefined && `${shown?.measure.value(value)} ${shown?.measure.unit}`),
      ),
    );
  });
  return element("div.losses", { role: "group", "aria-label": "The brain to give up" }, buttons);
}

/** The app's last roll, in practice. @param {Rules} rules @param {string[] | undefined} roll */
export function feltPad(rules, roll) {
  return element("div.felt", {}, roll ? roll.map((key) => die(rules, key)) : element("span.empty", {}, icon("cup")));
}

/** @param {Game} game @param {() => unknown} playAgain */
export function resultPad(game, playAgain) {
  return element(
    "div.result",
    {},
    element(
      "span.trophy",
      {},
      icon("crown"),
      ["green", "yellow", "red"].map((paint) => sampleDie(paint, "brain")),
    ),
    !game.isAlone && tally(game),
    element("a.button.primary", { href: `#review/${game.saved.id}` }, icon("graph"), "Review the game"),
    button("", playAgain, {}, icon("dice"), "Play again"),
  );
}
