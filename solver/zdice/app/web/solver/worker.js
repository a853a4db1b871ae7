// The solver's thread. It answers one question at a time; advisor.js is the other end.

import { Refusal } from "../rules/ruleset.js";
import { Answers } from "./answers.js";

/** @type {Answers} */
let answers;

addEventListener("message", ({ data: { rules, method, args } }) => {
  try {
    if (rules) answers = new Answers(rules);
    postMessage({ answer: Reflect.apply(Reflect.get(answers, method), answers, args) });
  } catch (error) {
    postMessage({ failure: error instanceof Error ? error.message : String(error), refused: error instanceof Refusal });
  }
});
