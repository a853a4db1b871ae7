// A key for each face of each die. The keys never move; those that cannot come up are dimmed.

import { range } from "../lists.js";
import { writeKey } from "../rules/play.js";
import { faceIcon, keyName, paintOf } from "./dice.js";
import { button, element, enable } from "./dom.js";

/** @import {Face, Rules} from "../rules/ruleset.js" */

const ORDER = ["brain", "double-brain", "feet", "shotgun", "double-shotgun", "helmet", "drink"];
const PLAIN = 3; // the faces of an ordinary die
const MOST_ACROSS = 7; // keys of 44 pixels, on a narrow phone

/** Ordinary dice take a row each on the left, and the others fill rows on the right.
 * @param {Rules} rules @param {boolean} withBus */
function layOut(rules, withBus) {
  const onLeft = rules.dice.map((die) => !die.hero && die.faces.length <= PLAIN);
  const others = rules.dice.filter((_, kind) => !onLeft[kind]);
  const roomy = others.some((die) => die.faces.length % PLAIN);
  const columns = roomy ? MOST_ACROSS : others.length || withBus ? 2 * PLAIN : PLAIN;
  const span = others.length ? 1 : columns / PLAIN;
  let [leftRows, rightRows] = [0, 0];
  const keys = rules.dice.flatMap((die, kind) => {
    const faces = [...die.faces].sort((one, other) => ORDER.indexOf(one.name) - ORDER.indexOf(other.name));
    const [across, firstRow] = onLeft[kind] ? [PLAIN, leftRows] : [columns - PLAIN, rightRows];
    if (onLeft[kind]) leftRows += 1;
    else rightRows += Math.ceil(faces.length / across);
    return faces.map((face, place) => {
      const row = firstRow + Math.floor(place / across);
      // A row that spills below the ordinary dice keeps to the right, leaving the bus die's keys together.
      const inRow = Math.min(across, faces.length - (row - firstRow) * across);
      const indent = onLeft[kind] ? 0 : row > firstRow ? columns - inRow : PLAIN;
      return { kind, face, row, column: indent + (place % across) * span, span };
    });
  });
  return { columns, keys: withBus ? [...keys, ...busKeys(rules, keys, leftRows, columns)] : keys };
}

/** The bus die's keys fill the free places from a row down: brains first, then shotguns, then signs.
 * @param {Rules} rules @param {{row: number, column: number}[]} taken @param {number} firstRow @param {number} columns */
function busKeys(rules, taken, firstRow, columns) {
  const free = range(firstRow * columns, firstRow * columns + taken.length + rules.bus.length)
    .map((cell) => ({ row: Math.floor(cell / columns), column: cell % columns }))
    .filter(({ row, column }) => !taken.some((key) => key.row === row && key.column === column));
  /** @param {Face} face */
  const rank = ({ sign, brains, shotguns }) => (sign ? 3 : !shotguns ? 0 : brains ? 1 : 2);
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
      element("i", {}, caption),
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
