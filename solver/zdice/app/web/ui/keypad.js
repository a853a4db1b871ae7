// A key for each face of each die. The keys never move; those that cannot come up are dimmed.

import { range } from "../lists.js";
import { writeKey } from "../rules/play.js";
import { faceIcon, keyName, paintOf } from "./dice.js";
import { button, element, enable } from "./dom.js";

/** @import {Die, Face, Rules} from "../rules/ruleset.js" */

const ORDER = ["brain", "double-brain", "feet", "shotgun", "double-shotgun", "helmet", "drink"];
const PLAIN = 3; // the faces of an ordinary die
const MOST_ACROSS = 7; // keys of 44 pixels, on a narrow phone

/** @param {Die} die */
function isOrdinary(die) {
  return !die.hero && die.faces.length <= PLAIN;
}

/** @param {Rules} rules @param {boolean} withBus */
function columnsFor(rules, withBus) {
  const others = rules.dice.filter((die) => !isOrdinary(die));
  if (others.some((die) => die.faces.length % PLAIN)) return MOST_ACROSS;
  return others.length || withBus ? 2 * PLAIN : PLAIN;
}

/** Ordinary dice take a row each on the left, and the others fill rows on the right.
 * @param {Rules} rules @param {boolean} withBus */
function layOut(rules, withBus) {
  const columns = columnsFor(rules, withBus);
  const span = rules.dice.every(isOrdinary) ? columns / PLAIN : 1;
  const across = columns - PLAIN;
  let [leftRows, rightRows] = [0, 0];
  const keys = rules.dice.flatMap((die, kind) => {
    const faces = [...die.faces].sort((one, other) => ORDER.indexOf(one.name) - ORDER.indexOf(other.name));
    if (isOrdinary(die)) {
      const row = leftRows++;
      return faces.map((face, place) => ({ kind, face, row, column: place * span, span }));
    }
    const firstRow = rightRows;
    rightRows += Math.ceil(faces.length / across);
    return faces.map((face, place) => {
      const line = Math.floor(place / across);
      // A line that spills over keeps to the right, leaving the bus die's keys together.
      const indent = line ? columns - Math.min(across, faces.length - line * across) : PLAIN;
      return { kind, face, row: firstRow + line, column: indent + (place % across), span };
    });
  });
  return { columns, keys: withBus ? [...keys, ...busKeys(rules, keys, leftRows, columns)] : keys };
}

/** Where a face of the bus die comes: brains first, then both, then shotguns, then signs. @param {Face} face */
function rank({ sign, brains, shotguns }) {
  if (sign) return 3;
  if (!shotguns) return 0;
  return brains ? 1 : 2;
}

/** The bus die's keys fill the free places from a row down.
 * @param {Rules} rules @param {{row: number, column: number}[]} taken @param {number} firstRow @param {number} columns */
function busKeys(rules, taken, firstRow, columns) {
  const free = range(firstRow * columns, firstRow * columns + taken.length + rules.bus.length)
    .map((cell) => ({ row: Math.floor(cell / columns), column: cell % columns }))
    .filter(({ row, column }) => !taken.some((key) => key.row === row && key.column === column));
  return [...rules.bus]
    .sort((one, other) => rank(one) - rank(other) || one.brains - other.brains || one.shotguns - other.shotguns)
    .map((face, place) => ({ kind: null, face, ...free[place], span: 1 }));
}

/** @param {Rules} rules @param {(key: string) => void} tap @param {boolean} withBus */
export function keypad(rules, tap, withBus = rules.bus.length > 0) {
  /** @type {Map<string, HTMLElement>} */
  const buttons = new Map();
  /** @param {number | null} kind @param {Face} face @param {string} area */
  const make = (kind, face, area) => {
    const key = writeKey(kind, face.name);
    const attributes = {
      "data-key": key,
      "data-paint": paintOf(rules, kind),
      "aria-label": keyName(rules, key),
      "--area": area,
    };
    const caption = kind === null ? (face.sign?.replace("-", " ") ?? "bus") : rules.dice[kind].name;
    const made = button(
      ".key",
      () => tap(key),
      attributes,
      faceIcon(rules, kind, face.name),
      element("i", {}, caption, kind !== null && element("span", {}, ` ${face.name.replace("-", " ")}`)),
    );
    buttons.set(key, made);
    return made;
  };
  const { columns, keys } = layOut(rules, withBus);
  const made = keys.map(({ kind, face, row, column, span }) =>
    make(kind, face, `${row + 1} / ${column + 1} / auto / span ${span}`),
  );
  return {
    node: element("div.keypad", { role: "group", "aria-label": "The dice as they fell", "--columns": columns }, made),
    /** @param {(key: string) => boolean} isOpen */
    allow(isOpen) {
      for (const [key, made] of buttons) enable(made, isOpen(key));
    },
  };
}
