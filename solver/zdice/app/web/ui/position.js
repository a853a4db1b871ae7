// One position and its answer. The address holds the whole question, so it can be shared as a link.

import { findSet, loadCatalogue, loadRules } from "../data.js";
import { lastSetup } from "../game/store.js";
import { carriedOver } from "../link/editing.js";
import { readOptions, writeOptions } from "../link/question.js";
import { Answer } from "./answer.js";
import { backLink, button, element, heading, iconButton, refill, sheet } from "./dom.js";
import { setChooser } from "./fields.js";
import { PositionForm } from "./position-form.js";

/** @import {Advisor} from "../solver/advisor.js" */

async function share() {
  const url = location.href;
  if (navigator.share) return navigator.share({ url }).catch(() => null); // it fails if the player thinks better of it
  const copied = await navigator.clipboard?.writeText(url).then(
    () => true,
    () => false,
  );
  const field = element("input", {
    type: "text",
    readonly: true,
    value: url,
    "aria-label": "Link",
    onfocus: (event) => event.target.select(),
  });
  sheet(copied ? "The link is copied" : "Copy this link", field);
}

/** @param {Advisor} advisor @param {boolean} inApp  false in a chart's page, which has one set and no other screen */
export async function positionScreen(advisor, inApp) {
  const { sets, usual } = await loadCatalogue();
  const fragment = location.hash.slice(1);
  const options = readOptions(fragment.includes("=") ? fragment : "");
  // With no link, it is set up as the last game was. A link with no rules means the base game, as it does to `ask`.
  const last = inApp ? lastSetup(false) : null;
  const own = last && sets.some(({ id }) => id === last.set) ? last : usual;
  const wanted = options.get("rules") ?? (inApp && fragment.includes("=") ? "base" : own.set);
  const found = await findSet(wanted).catch((/** @type {Error} */ error) => error);
  const set = found instanceof Error ? usual.set : found.id;
  const rules = await loadRules(set);
  if (!options.has("rules")) options.set("rules", set);
  if (!fragment.includes("=")) {
    const changed = Object.entries(own.settings).filter(
      ([name, value]) => Reflect.get(rules.settings, name) !== value && !(set === "house" && name === "refill"),
    );
    for (const setting of changed) options.append("set", setting.join("="));
  }
  const answer = new Answer(rules, advisor);
  const [table, settings] = [
    element("div.table", { role: "group", "aria-label": "On the table" }),
    element("div.stack"),
  ];
  const draw = (withSettings = true) => {
    refill(table, form.table());
    if (withSettings) refill(settings, form.settings());
  };
  const form = new PositionForm(rules, options, (withSettings) => {
    options.set("rules", set);
    history.replaceState(null, "", `#${writeOptions(options)}`);
    draw(withSettings);
    answer.ask(options);
  });
  draw();
  if (found instanceof Error) answer.refuse(found);
  else answer.ask(options);
  /** @param {string} id */
  const changeSet = async (id) => {
    const kept = carriedOver(rules, await loadRules(id), options);
    kept.set("rules", id);
    location.replace(`#${writeOptions(kept)}`);
  };
  return element(
    "main.page.position",
    {},
    element(
      "header.bar",
      {},
      inApp && backLink("#home", "Home"),
      heading("One position"),
      button(".quiet", () => form.clear(), {}, "Clear"),
      inApp && iconButton("share", "Share", share),
    ),
    answer.node,
    table,
    form.keypad.node,
    inApp && setChooser(sets, set, changeSet),
    settings,
  );
}
