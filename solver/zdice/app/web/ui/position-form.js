// The controls with which a position is set up. They edit a link's options, which are all the state that there is.

import { diceOf, OF_THE_GAME, withoutCup } from "../link/editing.js";
import { writeDice } from "../link/notation.js";
import { readKey, writeKey } from "../rules/play.js";
import { HIGHEST_TARGET, hasSign, itemDie } from "../rules/ruleset.js";
import { MOST_PLAYERS } from "../rules/standing.js";
import { die, keyName } from "./dice.js";
import { button, element } from "./dom.js";
import { dropDown, group, radios, row, SETTINGS, stepper } from "./fields.js";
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
  /** What was entered for each aim, for when the player comes back to it. @type {Record<string, string>} */
  #entered = { scores: "0,0", seat: "1", need: "5" };

  /** @param {Rules} rules @param {URLSearchParams} options @param {(withSettings: boolean) => void} changed */
  constructor(rules, options, changed) {
    this.rules = rules;
    this.options = options;
    this.changed = changed;
    this.keypad = keypad(rules, (key) => this.#add(key), false);
    withoutCup(rules, options);
  }

  /** A field reports its number as the finger lands elsewhere, so that must not redraw what is under the finger.
   * @param {Record<string, string | number | null>} changes  null or "" takes an option out @param {boolean} redraw */
  #set(changes, redraw = true) {
    for (const [name, value] of Object.entries(changes)) {
      if (value === null || value === "") this.options.delete(name);
      else this.options.set(name, String(value));
    }
    this.changed(redraw);
  }

  /** Take everything off the table. The game's rules and scores stay. */
  clear() {
    const others = [...this.options.keys()].filter((name) => !OF_THE_GAME.includes(name));
    this.#set(Object.fromEntries(others.map((name) => [name, null])));
  }

  /** @param {Part} part */
  #dice(part) {
    return diceOf(this.rules, this.options, part);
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
      stepper(label, Number(this.options.get(name)) || 0, [Number(name === "need"), MOST_TOKENS], (count) =>
        this.#set({ [name]: name === "need" ? count : count || null }, false),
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
    const keep = (changed) =>
      this.#set({ scores: changed.join(), seat: Math.min(seat || 1, changed.length) }, changed !== scores);
    const rows = scores.map((score, own) => {
      const label = `Seat ${own + 1}`;
      const mine = element("input", {
        type: "radio",
        name: "seat",
        "aria-label": `You are in seat ${own + 1}`,
        checked: own + 1 === seat,
        onchange: () => this.#set({ seat: own + 1 }),
      });
      const field = stepper(label, score, [0, HIGHEST_SCORE], (value) => {
        scores[own] = value;
        keep(scores);
      });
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

  /** The value of a setting, which the link may have changed. @param {"target" | keyof typeof SETTINGS} name */
  #setting(name) {
    const changed = this.options.getAll("set").filter((one) => one.split("=")[0].trim() === name);
    return changed.at(-1)?.split("=")[1]?.trim() ?? String(this.rules.settings[name]);
  }

  /** @param {"target" | keyof typeof SETTINGS} name @param {string | number} value */
  #change(name, value) {
    const others = this.options.getAll("set").filter((one) => one.split("=")[0].trim() !== name);
    this.options.delete("set");
    for (const one of value === this.rules.settings[name] ? others : [...others, `${name}=${value}`])
      this.options.append("set", one);
    this.changed(false);
  }

  /** @param {keyof typeof SETTINGS} name */
  #chooser(name) {
    const { label, choices } = SETTINGS[name];
    if (!choices.some(([value]) => value === this.#setting(name))) return null; // a house rule, which stays as it is
    return group(
      label,
      dropDown(label, choices, this.#setting(name), (value) => this.#change(name, value)),
    );
  }

  #ending() {
    const target = stepper("Target", Number(this.#setting("target")), [1, HIGHEST_TARGET], (value) =>
      this.#change("target", value),
    );
    return [element("div.list", {}, row("Target", target)), this.#chooser("ending"), this.#chooser("tiebreak")];
  }

  /** Everything but the dice. */
  settings() {
    const { options, rules } = this;
    const aims = { brains: [], win: ["scores", "seat"], need: ["need"] };
    const aimAlone = options.has("need") ? "need" : "brains";
    const aim = options.has("scores") ? "win" : aimAlone;
    /** @param {keyof typeof aims} chosen */
    const choose = (chosen) => {
      for (const name of Object.keys(this.#entered)) this.#entered[name] = options.get(name) ?? this.#entered[name];
      const entered = Object.fromEntries(aims[chosen].map((name) => [name, this.#entered[name]]));
      this.#set({ scores: null, seat: null, need: null, ...entered });
    };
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
      ...(aim === "win" ? [...this.#scores(), ...this.#ending()] : []),
      element(
        "div.list",
        {},
        aim === "need" && this.#counter("Brains needed", "need"),
        this.#counter("Brain tokens", "brain-tokens"),
      ),
      ...(rules.bus.length ? this.#bus() : []),
      this.#chooser("refill"),
    ];
  }
}
