// Advice on the screen: the big word, and a button for each action with its chances.

import { button, element, enable, fill } from "./dom.js";
import { actionPhrase, capital, lossPhrase, percent } from "./words.js";

/** @import {Action, Bus, Rules} from "../rules/ruleset.js" */
/** @import {Advice} from "../solver/advice.js" */
/** @import {Measure} from "./words.js" */

/** The big word, and "Why?" beside it. The word carries `data-best` only while it is advice that is ready.
 * @param {() => unknown} press @param {() => unknown} explain */
export function adviceBox(press, explain) {
  const [node, why] = [button(".advice", press, { id: "advice" }), button(".why", explain, {}, "Why?")];
  /** Show something other than advice. @param {string} word @param {string} caption @param {boolean} pressable */
  const say = (word, caption, pressable = false) => {
    node.removeAttribute("data-best");
    node.classList.toggle("long", word.length > 5);
    fill(node, element("b", {}, word), " ", element("span", {}, caption));
    enable(node, pressable);
    enable(why, false);
  };
  return {
    node,
    why,
    say,
    /** @param {Action} best @param {string} caption @param {boolean} pressable */
    show(best, caption, pressable = true) {
      say(best.toUpperCase(), caption, pressable);
      node.dataset.best = best;
      enable(why, pressable);
    },
  };
}

/** The line under the big word. @param {Advice} advice @param {Bus} bus */
export function captionOf({ best, giveUp, prospects }, bus) {
  if (giveUp) return `once you give up ${lossPhrase(giveUp)}`;
  if (prospects.length === 1 && best === "roll") return "three new dice";
  const phrase = actionPhrase(best, bus);
  return phrase === best ? "" : capital(phrase);
}

/** @param {Rules} rules @param {(action: Action) => unknown} pick */
export function actionButtons(rules, pick) {
  /** @type {Action[]} */
  const actions = rules.bus.length ? ["stop", "roll", "bus"] : ["stop", "roll"];
  const buttons = actions.map((action) => button(".action", () => pick(action), { "data-action": action }));
  return {
    node: element("div.actions", {}, buttons),
    /** @param {Action[]} open @param {Action | null} picked @param {{advice: Advice, measure: Measure} | null} shown */
    update(open, picked, shown) {
      for (const [place, action] of actions.entries()) {
        const prospect = shown?.advice.prospects.find((one) => one.action === action);
        const figures = prospect && [
          element("span", {}, element("b", {}, shown?.measure.value(prospect.value)), ` ${shown?.measure.unit} `),
          element("small", {}, action === "stop" ? "no risk" : `${percent(prospect.bust)} bust`),
        ];
        fill(buttons[place], element("strong", {}, capital(action)), " ", figures);
        enable(buttons[place], open.includes(action));
        buttons[place].classList.toggle("best", shown?.advice.best === action);
        buttons[place].classList.toggle("figured", Boolean(prospect));
        if (action !== "stop") buttons[place].setAttribute("aria-pressed", String(picked === action));
      }
    },
  };
}
