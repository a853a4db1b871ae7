// The sheet in which everything is saved to a file, or brought in from one.

import { backup, restore } from "../game/backup.js";
import { Refusal } from "../rules/ruleset.js";
import { button, element, fill, sheet } from "./dom.js";
import { saveFile } from "./files.js";
import { plural, sentence } from "./words.js";

const LARGEST = 20_000_000; // bytes; a browser stores a quarter of that

/** Firefox asks before it promises to keep anything, so that is asked for only here, where it can be explained. */
async function keeping() {
  if (!navigator.storage?.persist || (await navigator.storage.persisted())) return [];
  const note = element("p.note", {}, "A browser may clear a site’s storage when it is short of room.");
  const ask = async () => {
    const kept = await navigator.storage.persist();
    fill(
      note,
      kept ? "The browser has promised to keep it." : "The browser would not promise. Installing the app may help.",
    );
  };
  return [note, button(".quiet", ask, {}, "Ask the browser to keep it")];
}

/** @param {() => void} restored */
export async function showBackup(restored) {
  const outcome = element("p.problem", { role: "alert" });
  /** @param {File | undefined} file */
  const bringIn = async (file) => {
    if (!file) return;
    outcome.classList.remove("good");
    try {
      if (file.size > LARGEST) throw new Refusal("that file is too large to be a backup of this app");
      fill(outcome, `Brought in ${plural(restore(await file.text()), "game")}, with any progress and set-ups.`);
      outcome.classList.add("good");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fill(outcome, sentence(error.message));
    }
    restored();
  };
  const picker = element("input", { type: "file", hidden: true, onchange: (event) => bringIn(event.target.files[0]) });
  sheet(
    "Backup",
    element(
      "p",
      {},
      "Your games, set-ups and progress are in this browser alone. An app on an iPhone’s home screen does not even share Safari’s. A backup moves them, and adds to what is there.",
    ),
    element(
      "div.pairs",
      {},
      button(".primary", () => saveFile("zdice-backup", Date.now(), "json", backup()), {}, "Save a backup"),
      button("", () => picker.click(), {}, "Import one"),
    ),
    picker,
    outcome,
    await keeping(),
  );
}
