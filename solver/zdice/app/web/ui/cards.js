// A rule set's strategy cards, from the document that zdice/charts/phone.py makes.

import { findSet, loadCatalogue, loadData } from "../data.js";
import { lastSetup } from "../game/store.js";
import { element, fill, page } from "./dom.js";
import { radios, setChooser } from "./fields.js";
import { capital } from "./words.js";

/**
 * @typedef {{label: string, cells: {text: string, span: number, shade: number}[]}} Row
 * @typedef {{title: string, notes: string[], columns: number, labelsAbove: boolean, heads: Row[], rows: Row[]}} Table
 * @typedef {"win" | "brains"} Aim
 */

/** @type {[Aim, string][]} */
const AIMS = [
  ["win", "The win"],
  ["brains", "Brains"],
];

const NO_CARDS = "For these rules, this card is too slow to find to come with the app. Make it with zdice chart.";

/** It stays as it is when another set is chosen. @type {Aim} */
let aim = "win";

/** @param {Table} table @param {Row} row @param {string} tag */
function lines({ labelsAbove, columns }, { label, cells }, tag) {
  const made = cells.map(({ text, span, shade }) => element(tag, { colspan: span, "--shade": shade }, text));
  if (!labelsAbove) return element("tr", {}, element("th.label", {}, label), made);
  return [element("tr", {}, element("th.label.above", { colspan: columns }, label)), element("tr", {}, made)];
}

/** A note may open with a heading of a few words: "Final round. If...". @param {string} note */
function noteLine(note) {
  const [, lead, rest] = note.match(/^(\w+(?: \w+){0,2}[.:])( .+)$/) ?? [note, "", note];
  return element("p", {}, lead && element("b", {}, lead), rest);
}

/** @param {Table} table */
function grid(table) {
  /** @param {Row[]} rows @param {string} tag */
  const part = (rows, tag) => rows.flatMap((row) => lines(table, row, tag));
  return element(
    table.labelsAbove ? "table.even" : "table",
    {},
    element("thead", {}, part(table.heads, "th")),
    element("tbody", {}, part(table.rows, "td")),
  );
}

/** The grid comes straight after the note that says how to read it, and the finer points follow. @param {Table} table */
function card(table) {
  const [, title, cost] = table.title.match(/^(.+) \((.+)\)$/) ?? [table.title, table.title, ""];
  const notes = table.notes.map(noteLine);
  const opening = table.notes.findIndex((note) => note.includes("this many")) + 1 || notes.length;
  return element(
    "section.panel",
    {},
    element(cost ? "h2" : "h3", {}, title, " ", cost && element("small", {}, capital(cost))),
    notes.slice(0, opening),
    table.rows.length > 0 && grid(table),
    notes.slice(opening),
  );
}

/** @param {string | undefined} wanted  a set's id; without one, the set last played */
export async function cardsScreen(wanted) {
  const { sets, usual } = await loadCatalogue();
  const last = sets.find(({ id }) => id === lastSetup(false)?.set)?.id;
  const { id } = await findSet(wanted ?? last ?? usual.set);
  /** @type {Partial<Record<Aim, {tables: Table[]}>>} */
  const sheets = await loadData(`${id}-cards`);
  const shown = element("article.cards");
  /** @param {Aim} chosen */
  const show = (chosen) => {
    aim = chosen;
    fill(shown, sheets[aim]?.tables.map(card) ?? element("p.notice", {}, NO_CARDS));
  };
  show(aim);
  return page(
    "Cards",
    setChooser(sets, id, (other) => location.replace(`#cards/${other}`)),
    radios("Play for", AIMS, aim, show, true),
    shown,
  );
}
