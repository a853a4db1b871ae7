// The controls with which a position is set up. They edit a link's options, which are all the state that there is.

import { readPart } from "../link/description.js";
import { writeDice } from "../link/notation.js";
import { readKey, writeKey } from "../rules/play.js";
import { hasSign, itemDie } from "../rules/ruleset.js";
import { MOST_PLAYERS } from "../rules/standing.js";
import { die, keyName } from "./dice.js";
import { button, element } from "./dom.js";
import { radios, row, stepper } from "./fields.js";
import { icon } from "./icons.js";
import { keypad } from "./keypad.js";
import { capital } from "./words.js";

/** @import {Part} from "../link/description.js" */
/** @import {NamedDie} from "../link/notation.js" */
/** @import {Rules} from "../rules/ruleset.js" */

const MOST_TOKENS = 1_000_000;
const HIGHEST_SCORE = 999;

/** The face that the dice of each part show. @type {[Part, string][]} */
const SHOWN = [
  ["brains", "brain"],
  ["shotguns", "shotgun"],
  ["feet", "feet"],
  ["discarded", "feet"],
];

export class PositionForm {
  /** @param {Rules} rules @param {URLSearchParams} options @param {() => void} changed */
  constructor(rules, options, changed) {
    this.rules = rules;
    this.options = options;
    this.changed = changed;
    this.keypad = keypad(rules, (key) => this.#add(key), false);
  }

  /** @param {Record<string, string | number | null>} changes  null or "" takes an option out */
  #set(changes) {
    for (const [name, value] of Object.entries(changes)) {
      if (value === null || value === "") this.options.delete(name);
      else this.options.set(name, String(value));
    }
    this.changed();
  }

  /** The dice that a part names; none if it is a bare count, or cannot be read. @param {Part} part */
  #dice(part) {
    try {
      const said = readPart(this.rules, this.options, part);
      return Array.isArray(said) ? said : [];
    } catch {
      return []; // the answer says what is wrong
    }
  }

  /** @param {Partial<Record<Part, NamedDie[]>>} parts */
  #setDice(parts) {
    const written = Object.entries(parts).map(([part, dice]) => [part, writeDice(this.rules, dice)]);
    this.#set({ ...Object.fromEntries(written), cup: null });
  }

  /** @param {string} key */
  #add(key) {
    const { kind, face } = readKey(key);
    const part = SHOWN.find(([, shown]) => face.endsWith(shown))?.[0];
    if (!part || kind === null) this.#set({ item: face });
    else this.#setDice({ [part]: [...this.#dice(part), { kind, double: face.startsWith("double") }] });
  }

  /** The dice on the table, each a button that takes it off. */
  table() {
    const { rules, options } = this;
    /** @param {string} key @param {string} where @param {() => void} remove */
    const removable = (key, where, remove) =>
      button(
        where ? ".placed.discarded" : ".placed",
        remove,
        { "aria-label": `Remove ${where}${keyName(rules, key)}` },
        die(rules, key),
      );
    const dice = SHOWN.flatMap(([part, face]) => {
      const named = this.#dice(part);
      if (!named.length && options.get(part)) {
        return button(
          ".bare",
          () => this.#set({ [part]: null }),
          { "aria-label": `Remove ${part}` },
          `${part}: ${options.get(part)}`,
          icon("close"),
        );
      }
      return named.map(({ kind, double }, place) =>
        removable(writeKey(kind, double ? `double-${face}` : face), part === "discarded" ? "discarded " : "", () =>
          this.#setDice({ [part]: named.filter((_, other) => other !== place) }),
        ),
      );
    });
    const item = options.get("item")?.toLowerCase();
    if (itemDie(rules) >= 0 && (item === "helmet" || item === "drink")) {
      dice.push(removable(writeKey(itemDie(rules), item), "", () => this.#set({ item: null })));
    }
    return dice.length
      ? dice
      : element("span.note", {}, "Tap the dice that are on the table. Tap one here to take it off.");
  }

  /** @param {string} label @param {string} name */
  #counter(label, name) {
    return row(
      label,
      stepper(label, Number(this.options.get(name)) || 0, [0, MOST_TOKENS], (count) =>
        this.#set({ [name]: count || null }),
      ),
    );
  }

  #bus() {
    const { options, rules } = this;
    const states = ["available", "riding", "gone", ...(hasSign(rules, "run-over") ? ["run over"] : [])];
    const chosen = options.has("run-over") ? "run over" : (options.get("bus")?.toLowerCase() ?? "available");
    /** @param {string} state */
    const choose = (state) =>
      this.#set(state === "run over" ? { bus: null, "run-over": 1 } : { bus: state, "run-over": null });
    const discards = rules.dice.map((_, kind) => {
      const discard = () => this.#setDice({ discarded: [...this.#dice("discarded"), { kind, double: false }] });
      return button(
        ".placed.discarded",
        discard,
        { "aria-label": `Discard ${rules.dice[kind].name} feet` },
        die(rules, writeKey(kind, "feet")),
      );
    });
    return [
      radios(
        "The bus",
        states.map((state) => [state, capital(state)]),
        chosen,
        choose,
        true,
      ),
      chosen !== "available" &&
        element(
          "div.list",
          {},
          this.#counter("Shotgun tokens", "shotgun-tokens"),
          element("div.row.wrap", {}, element("span.whole", {}, "Add feet that were discarded"), discards),
        ),
    ];
  }

  #scores() {
    const scores = (this.options.get("scores") ?? "")
      .split(/[\s,]+/)
      .filter(Boolean)
      .slice(0, MOST_PLAYERS)
      .map((word) => Number(word) || 0);
    const seat = Number(this.options.get("seat"));
    /** @param {number[]} changed */
    const keep = (changed) => this.#set({ scores: changed.join(), seat: Math.min(seat || 1, changed.length) });
    const rows = scores.map((score, own) => {
      const label = `Seat ${own + 1}`;
      const mine = element("input", {
        type: "radio",
        name: "seat",
        "aria-label": `You are in seat ${own + 1}`,
        checked: own + 1 === seat,
        onchange: () => this.#set({ seat: own + 1 }),
      });
      const field = stepper(label, score, [0, HIGHEST_SCORE], (value) =>
        keep(scores.map((old, other) => (other === own ? value : old))),
      );
      return element(
        "div.row.tight",
        {},
        element("label.option", {}, mine, element("b", {}, own + 1 === seat ? `${label}: you` : label)),
        field,
      );
    });
    const resize = element(
      "div.pairs",
      {},
      scores.length > 2 && button(".quiet", () => keep(scores.slice(0, -1)), {}, "Remove a player"),
      scores.length < MOST_PLAYERS && button(".quiet", () => keep([...scores, 0]), {}, "Add a player"),
    );
    return [element("div.list", {}, rows), resize];
  }

  /** Everything but the dice. */
  settings() {
    const { options, rules } = this;
    const aims = { brains: {}, win: { scores: "0,0", seat: 1 }, need: { need: 5 } };
    const aimAlone = options.has("need") ? "need" : "brains";
    const aim = options.has("scores") ? "win" : aimAlone;
    /** @param {keyof typeof aims} chosen */
    const choose = (chosen) => this.#set({ scores: null, seat: null, need: null, ...aims[chosen] });
    return [
      radios(
        "Play for",
        [
          ["brains", "Brains"],
          ["win", "The win"],
          ["need", "A total"],
        ],
        aim,
        choose,
        true,
      ),
      ...(aim === "win" ? this.#scores() : []),
      element(
        "div.list",
        {},
        aim === "need" && this.#counter("Brains needed", "need"),
        this.#counter("Brain tokens", "brain-tokens"),
      ),
      ...(rules.bus.length ? this.#bus() : []),
    ];
  }
}
