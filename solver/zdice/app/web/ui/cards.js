// A rule set's strategy cards, from the document that zdice/charts/phone.py makes.

import { findSet, loadCatalogue, loadData } from "../data.js";
import { lastSetup } from "../game/store.js";
import { element, page } from "./dom.js";
import { setChooser } from "./fields.js";

/**
 * @typedef {{label: string, cells: {text: string, span: number, shade: number}[]}} Row
 * @typedef {{title: string, notes: string[], columns: number, labelsAbove: boolean, heads: Row[], rows: Row[]}} Table
 */

/** @param {Table} table @param {Row} row @param {string} tag */
function lines({ labelsAbove, columns }, { label, cells }, tag) {
  const made = cells.map(({ text, span, shade }) => element(tag, { colspan: span, "--shade": shade }, text));
  if (!labelsAbove) return element("tr", {}, element("th.label", {}, label), made);
  return [element("tr", {}, element("th.label.above", { colspan: columns }, label)), element("tr", {}, made)];
}

/** @param {string[]} notes */
function sentences(notes) {
  const items = notes.map((note) => element("li", {}, note));
  return items.length ? [element("ul", {}, items)] : [];
}

/** @param {Table} table */
function card(table) {
  const heads = element(
    "thead",
    {},
    table.heads.flatMap((row) => lines(table, row, "th")),
  );
  const rows = element(
    "tbody",
    {},
    table.rows.flatMap((row) => lines(table, row, "td")),
  );
  const grid = table.rows.length ? [element(table.labelsAbove ? "table.even" : "table", {}, heads, rows)] : [];
  return [element("h3", {}, table.title), ...sentences(table.notes), ...grid];
}

/** @param {string | undefined} wanted  a set's id; without one, the set last played */
export async function cardsScreen(wanted) {
  const { sets, usual } = await loadCatalogue();
  const last = sets.find(({ id }) => id === lastSetup(false)?.set)?.id;
  const { id } = await findSet(wanted ?? last ?? usual.set);
  /** @type {{notes: string[], tables: Table[]}} */
  const { notes, tables } = await loadData(`${id}-cards`);
  return page(
    "Cards",
    setChooser(sets, id, (other) => location.replace(`#cards/${other}`)),
    element("article.cards", {}, sentences(notes), tables.flatMap(card)),
  );
}
