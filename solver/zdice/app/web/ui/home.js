// The first screen.

import { loadCatalogue } from "../data.js";
import { openGame } from "../game/game.js";
import { savedGames } from "../game/store.js";
import { isInstalled, updateReady, worksOffline } from "../install.js";
import { sampleDie } from "./dice.js";
import { button, element, fill, heading, iconButton } from "./dom.js";
import { askToDelete } from "./game-menu.js";
import { icon } from "./icons.js";
import { plural } from "./words.js";

/** @import {Saved} from "../game/store.js" */

const SHOWN_AT_FIRST = 5; // games

function logo() {
  const faces = [
    ["green", "brain"],
    ["yellow", "feet"],
    ["red", "shotgun"],
  ];
  return element(
    "div.logo",
    {},
    faces.map(([paint, face]) => sampleDie(paint, face)),
  );
}

/** @param {string} href @param {string} picture @param {string} label @param {string} about */
function tile(href, picture, label, about) {
  return element(
    "a.button.tile",
    { href },
    icon(picture),
    element("span", {}, label, " ", element("small", {}, about)),
  );
}

/** @param {Saved} saved */
async function gameRow(saved) {
  const game = await openGame(saved.id).catch(() => null);
  const scores = saved.players.map(({ name }, seat) => `${name} ${game?.now.standing.scores[seat] ?? ""}`);
  const when = new Date(saved.changed).toLocaleString([], {
    day: "numeric",
    month: "short",
    hour: "numeric",
    minute: "2-digit",
  });
  const state = game?.isOver ? "Finished" : "Continue";
  const link = element(
    "a",
    { href: `#game/${saved.id}` },
    element("b", {}, scores.join(" · ")),
    " ",
    element("small", {}, element(game?.isOver ? "span" : "em", {}, state), ` · ${when}`),
  );
  const row = element(
    "li",
    {},
    link,
    iconButton("close", `Delete the game of ${when}`, () => askToDelete(saved.id, () => row.remove())),
  );
  return row;
}

/** @param {Saved[]} games */
async function gameList(games) {
  const list = element(
    "ul.games",
    { "aria-label": "Your games" },
    await Promise.all(games.slice(0, SHOWN_AT_FIRST).map(gameRow)),
  );
  const showAll = async () => {
    more.remove();
    list.append(...(await Promise.all(games.slice(SHOWN_AT_FIRST).map(gameRow))));
  };
  const more = button(".quiet", showAll, {}, "Earlier games");
  return [list, games.length > SHOWN_AT_FIRST && more];
}

function aboutInstalling() {
  const note = element("p.note");
  const install =
    "To install it, choose “Add to Home Screen” in the browser’s menu; on an iPhone, that is under Share.";
  worksOffline().then((works) => {
    if (!works) fill(note, "At this address the app works only while the computer that serves it is on.");
    else fill(note, "Ready to work offline. ", !isInstalled() && install);
  });
  updateReady().then((update) => note.before(button(".primary", update, {}, "Switch to the new version")));
  return element("footer", {}, note);
}

export async function homeScreen() {
  const { games, unreadable } = savedGames();
  const { version } = await loadCatalogue();
  return element(
    "main.page.home",
    {},
    element(
      "header",
      {},
      logo(),
      heading("zdice"),
      element("p", { title: `Version ${version}` }, "Best play for Zombie Dice"),
    ),
    element(
      "a.button.primary.tile",
      { href: "#new" },
      icon("dice"),
      element("span", {}, "New game ", element("small", {}, "With your own dice: three taps a roll")),
    ),
    element(
      "nav.pairs",
      {},
      tile("#practice", "brain", "Practice", "Play the solver"),
      tile("#position", "search", "One position", "Should I roll?"),
      tile("#cards", "card", "Cards", "When to stop"),
      tile("#help", "help", "Help", "The rules"),
    ),
    games.length > 0 && (await gameList(games)),
    unreadable > 0 &&
      element(
        "p.notice",
        {},
        `${plural(unreadable, "saved game")} cannot be read by this version, and will be left alone.`,
      ),
    aboutInstalling(),
  );
}
