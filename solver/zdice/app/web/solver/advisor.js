// The screen's end of the solver's thread: it asks, queues and remembers, so that the screen never waits.

import { remembered } from "../lists.js";
import { Refusal } from "../rules/ruleset.js";

/** @import {Rules} from "../rules/ruleset.js" */
/** @import {Answers} from "./answers.js" */

/**
 * @typedef {"chances" | "advice" | "survey" | "prepare" | "headStart" | "puzzle"} Method
 * @typedef {{key: string, rules: Rules, method: Method, args: unknown[], resolve: (answer: any) => void,
 *   reject: (error: Error) => void}} Job
 */

const MOST_REMEMBERED = 5000; // answers; a long game has a few hundred

/** @param {Rules} rules */
function nameOf(rules) {
  return `${Object.values(rules.fingerprints)} ${rules.name} ${Object.values(rules.settings)}`;
}

export class Advisor {
  /** @type {Map<string, Promise<any>>} */
  #answers = new Map();
  /** @type {Job[]} */
  #waiting = [];
  /** @type {Job | undefined} */
  #running;
  /** @type {Worker | undefined} */
  #worker;
  /** The rules that the worker holds. */
  #loaded = "";

  /** @param {() => Worker} startWorker */
  constructor(startWorker) {
    this.startWorker = startWorker;
    this.#start();
  }

  #start() {
    this.#worker = this.startWorker();
    this.#loaded = "";
    this.#worker.addEventListener("message", ({ data }) => this.#finish(data));
    this.#worker.addEventListener("error", () => {
      this.#worker?.terminate();
      this.#worker = undefined; // the next question starts another
      this.#finish({ failure: "the solver could not run in this browser" });
    });
    return this.#worker;
  }

  /** Call a method of `Answers` on the solver's thread.
   * @template {Method} M @param {Rules} rules @param {M} method @param {Parameters<Answers[M]>} args
   * @returns {Promise<ReturnType<Answers[M]>>} */
  ask(rules, method, ...args) {
    if (this.#answers.size > MOST_REMEMBERED) this.#answers.clear();
    const key = JSON.stringify([nameOf(rules), method, args]);
    return remembered(this.#answers, key, () => {
      const answer = new Promise((resolve, reject) =>
        this.#waiting.push({ key, rules, method, args, resolve, reject }),
      );
      this.#next();
      return answer;
    });
  }

  /** Have a turn solved, after the questions that are waiting. Answers that are remembered would not see to that.
   * @param {Rules} rules @param {import("./answers.js").Objective} objective */
  prepare(rules, objective) {
    const ignore = () => {}; // if it fails, so will the next question, which is reported
    this.#waiting.push({ key: "", rules, method: "prepare", args: [objective], resolve: ignore, reject: ignore });
    this.#next();
  }

  /** Refuse the questions not yet begun: the screen has moved on. */
  dropWaiting() {
    for (const { key, reject } of this.#waiting.splice(0)) {
      this.#answers.delete(key);
      reject(new Refusal("the question was dropped"));
    }
  }

  #next() {
    if (this.#running) return;
    this.#running = this.#waiting.shift();
    if (!this.#running) return;
    const [worker, { rules, method, args }] = [this.#worker ?? this.#start(), this.#running];
    worker.postMessage({ rules: nameOf(rules) === this.#loaded ? null : rules, method, args });
    this.#loaded = nameOf(rules);
  }

  /** @param {{answer?: unknown, failure?: string, refused?: boolean}} reply */
  #finish({ answer, failure, refused }) {
    const job = this.#running;
    this.#running = undefined;
    if (job && failure !== undefined) {
      this.#answers.delete(job.key);
      job.reject(refused ? new Refusal(failure) : new Error(failure));
    } else job?.resolve(answer);
    this.#next();
  }
}
