// What else can be done with a game.

import { logOf } from "../game/log.js";
import { deleteGame } from "../game/store.js";
import { changePlayers, correctScores } from "./corrections.js";
import { button, element, sheet } from "./dom.js";
import { radios } from "./fields.js";
import { saveFile } from "./files.js";

/** @import {Game} from "../game/game.js" */
/** @import {Mode} from "../game/store.js" */

/** @param {Mode} chosen @param {(mode: Mode) => void} choose */
export function modeChooser(chosen, choose) {
  /** @type {[Mode, string, string][]} */
  const modes = [
    ["always", "Always", "After every roll."],
    ["mistakes", "Before a mistake", "Only when a real one is about to be made."],
    ["review", "In the review", "Not until you ask."],
  ];
  return radios("Show advice", modes, chosen, choose);
}

/** Save the game's log as a file. @param {Game} game */
export function exportLog(game) {
  return saveFile("zdice-game", game.saved.changed, "csv", logOf(game));
}

/** @param {string} id @param {string} players @param {string} about @param {() => void} deleted */
export function askToDelete(id, players, about, deleted) {
  const confirm = () => {
    deleteGame(id);
    dialog.close();
    deleted();
  };
  const dialog = sheet(
    "Delete this game?",
    element("p.notice", {}, element("b", {}, players), " ", element("small", {}, about)),
    element("p", {}, "It cannot be brought back."),
    button(".danger", confirm, {}, "Delete"),
  );
}

/** @param {Game} game @param {() => void} changed */
export function showGameMenu(game, changed) {
  /** @param {string} label @param {() => void} act */
  const item = (label, act) =>
    button(
      "",
      () => {
        dialog.close();
        act();
      },
      {},
      label,
    );
  /** @param {string} label @param {string} href */
  const link = (label, href) => element("a.button", { href }, label);
  const dialog = sheet(
    "This game",
    element(
      "div.pairs",
      {},
      !game.saved.practice && item("Players", () => changePlayers(game, changed)),
      item("Correct scores", () => correctScores(game, changed)),
      link("Review so far", `#review/${game.saved.id}`),
      item("Export the log", () => exportLog(game)),
      link("Cards", `#cards/${game.saved.set}`),
      link("Help", "#help"),
      link("New game", game.saved.practice ? "#practice" : "#new"),
    ),
    modeChooser(game.saved.mode, (mode) => {
      game.catchUp();
      if (!game.isDeleted) game.save({ mode });
      changed();
    }),
  );
}
