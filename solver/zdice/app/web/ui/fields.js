// The controls of forms.

import { button, element } from "./dom.js";
import { icon } from "./icons.js";

/** @import {Child} from "./dom.js" */

/** @param {string} legend @param {...(Child | Child[])} children */
export function group(legend, ...children) {
  return element("fieldset", {}, element("legend", {}, legend), ...children);
}

/** A radio button or a tick box, with a label and perhaps a line about it.
 * @param {{type: string, name?: string, value?: string, checked: boolean}} input @param {(on: boolean) => void} changed
 * @param {string} label @param {Child} about @param {Child} picture */
export function option(input, changed, label, about = null, picture = null) {
  const box = element("input", { ...input, onchange: (event) => changed(event.target.checked) });
  const words = element("span", {}, element("b", {}, label), about && element("small", {}, about));
  return element("label.option", {}, box, words, picture);
}

/** @template {string} T @param {string} legend @param {[T, string, string?][]} choices  value, label, a line about it
 * @param {string} chosen @param {(value: T) => void} choose @param {boolean} inARow */
export function radios(legend, choices, chosen, choose, inARow = false) {
  const options = choices.map(([value, label, about]) =>
    option({ type: "radio", name: legend, value, checked: value === chosen }, () => choose(value), label, about),
  );
  return group(legend, element(inARow ? "div.segments" : "div.list", {}, options));
}

/** A whole number, with buttons for one more and one fewer. Anything else that is typed becomes the nearest allowed.
 * @param {string} label @param {number} value @param {[number, number]} bounds @param {(value: number) => void} changed */
export function stepper(label, value, [least, most], changed) {
  const attributes = { type: "number", inputmode: "numeric", min: least, max: most, value, "aria-label": label };
  const input = /** @type {HTMLInputElement} */ (element("input", attributes));
  /** @param {number} by */
  const step = (by) => {
    const number = Math.min(Math.max(Math.round(Number(input.value)) + by, least), most);
    input.value = String(number);
    changed(number);
  };
  input.addEventListener("change", () => step(0));
  return element(
    "span.stepper",
    {},
    button(".round", () => step(-1), { "aria-label": `${label}: one fewer` }, icon("minus")),
    input,
    button(".round", () => step(1), { "aria-label": `${label}: one more` }, icon("plus")),
  );
}

/** @param {string} label @param {...Child} controls */
export function row(label, ...controls) {
  return element("div.row", {}, element("span.grow", {}, label), ...controls);
}

const CUPS = new Map([
  ["base", "Base game"],
  ["heroes", "Hunk + Hottie"],
  ["santa", "Santa"],
  ["sequel", "Hunk + Hottie + Santa"],
]);

/** The built-in sets' own titles are too long for a phone. @param {string} id @param {string} title */
export function shortTitle(id, title) {
  const cup = CUPS.get(id.replace("-bus", ""));
  return cup && id.endsWith("-bus") ? `${cup} + School Bus` : (cup ?? title);
}

/** A short list that drops down. @param {string} label @param {[string, string, string?][]} choices  each value, and its words
 * @param {string} chosen @param {(value: string) => void} choose */
export function dropDown(label, choices, chosen, choose) {
  const options = choices.map(([value, words]) => element("option", { value, selected: value === chosen }, words));
  return element("select", { "aria-label": label, onchange: (event) => choose(event.target.value) }, options);
}

/** The settings that a table chooses between: each value, its words, and a line about it.
 * @type {Record<"ending" | "tiebreak" | "refill", {label: string, choices: [string, string, string?][]}>} */
export const SETTINGS = {
  ending: {
    label: "Once someone reaches it",
    choices: [
      ["finish-round", "Finish the round", "Everyone has had the same number of turns."],
      ["last-turn", "Everyone else gets one more turn", "Even those who have played in this round."],
      ["instant", "They win at once", "Nobody gets a reply."],
    ],
  },
  tiebreak: {
    label: "If the lead is tied",
    choices: [
      ["until-decided", "Play on until one wins", "The leaders alone play more rounds."],
      ["one-round", "Play one more round", "Any who are still tied share the win."],
      ["shared", "Share the win"],
    ],
  },
  refill: {
    label: "Brains go back in the cup",
    choices: [
      ["below-three", "With under three dice left", "As the rule sheet says."],
      ["when-short", "Only when it runs out", "When it has too few for the draw."],
    ],
  },
};

/** @param {{id: string, title: string}[]} sets @param {string} chosen @param {(id: string) => void} choose */
export function setChooser(sets, chosen, choose) {
  return dropDown(
    "Rule set",
    sets.map(({ id, title }) => [id, shortTitle(id, title)]),
    chosen,
    choose,
  );
}
