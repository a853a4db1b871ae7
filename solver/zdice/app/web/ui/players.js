// The list in which players are named, ordered, added and removed: at set-up, and in mid-game.

import { Refusal } from "../rules/ruleset.js";
import { MOST_PLAYERS } from "../rules/standing.js";
import { button, element, enable, iconButton, refill } from "./dom.js";
import { group, option } from "./fields.js";
import { changeScene } from "./guard.js";
import { icon } from "./icons.js";

/** @import {Player} from "../game/store.js" */

const LONGEST_NAME = 40; // as in the coach's logs
const UNNAMED = /^Player \d+$/;

/** With names tidied, and blanks filled in. A log lists them with commas between, and tells them apart by name.
 * @template {Player} P @param {P[]} players @param {string[]} taken  by others, who are not in the list */
export function named(players, taken = []) {
  /** @param {string} name */
  const tidied = (name) => name.replace(/[\p{C}\p{Z}]+/gu, (gap) => (gap === "\u200d" ? "" : " ")).trim();
  const names = players.map(({ name }) => tidied(name));
  for (const [seat, name] of names.entries()) {
    let number = seat + 1;
    while (!name && [...names, ...taken].includes(`Player ${number}`)) number += 1;
    names[seat] ||= `Player ${number}`;
  }
  const alike = names.map((name) => name.toLowerCase().replace(/[\s_+&-]/g, ""));
  if (new Set(alike).size < names.length) throw new Refusal("each player needs a name of their own");
  if (names.some((name) => name.includes(","))) throw new Refusal("a name cannot hold a comma");
  return players.map((player, seat) => ({ ...player, name: names[seat] }));
}

/** A name that was only filled in is no text to type after. @param {Player} player */
export function isUnnamed({ name }) {
  return UNNAMED.test(name);
}

/** It changes `players` in place. @param {Player[]} players @param {number} fewest */
export function playerList(players, fewest) {
  const list = element("div.list");
  const addOne = () => {
    players.push({ name: "", advised: false });
    draw();
    /** @type {HTMLElement | null} */ (list.querySelector(".row:last-child input"))?.focus();
  };
  const add = button(".quiet", addOne, {}, icon("plus"), "Add a player");
  /** @param {Player} player @param {number} seat */
  const playerRow = (player, seat) => {
    const [label, standIn] = [`Player ${seat + 1}`, isUnnamed(player) ? player.name : ""];
    const name = element("input.grow", {
      type: "text",
      value: standIn ? "" : player.name,
      placeholder: standIn || label,
      "aria-label": label,
      maxlength: LONGEST_NAME,
      autocomplete: "off",
      oninput: (event) => Object.assign(player, { name: event.target.value || standIn }),
    });
    const advised = option(
      { type: "checkbox", checked: player.advised },
      (on) => Object.assign(player, { advised: on }),
      "Advice",
    );
    const up = iconButton("up", `Move player ${seat + 1} up`, () => {
      players.splice(seat - 1, 2, player, players[seat - 1]);
      draw();
    });
    const remove = iconButton("close", `Remove player ${seat + 1}`, () => {
      players.splice(seat, 1);
      draw();
    });
    enable(up, seat > 0);
    enable(remove, players.length > fewest);
    return element("div.row.player", { role: "group", "aria-label": `Seat ${seat + 1}` }, name, advised, up, remove);
  };
  const draw = () => {
    refill(list, players.map(playerRow));
    changeScene(list);
    add.hidden = players.length >= MOST_PLAYERS;
  };
  draw();
  return group("Players, in the order that they play", list, add);
}
