// The first screen.

import { loadCatalogue } from "../data.js";
import { openGame } from "../game/game.js";
import { savedGames, storeEvents } from "../game/store.js";
import { canWorkOffline, isInstalled, updateReady, worksOffline } from "../install.js";
import { showBackup } from "./backup.js";
import { sampleDie } from "./dice.js";
import { button, element, fill, heading, iconButton } from "./dom.js";
import { shortTitle } from "./fields.js";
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
  const scores = game?.namesAt(game.now).map((name, seat) => `${name}: ${game.now.standing.scores[seat]}`);
  const players = (scores ?? saved.players.map(({ name }) => name)).join(" · ");
  const when = new Date(saved.changed).toLocaleString([], {
    day: "numeric",
    month: "short",
    hour: "numeric",
    minute: "2-digit",
  });
  const about = `${shortTitle(String(saved.set), game?.rules.title ?? "Another house set")}${saved.practice ? ", practice" : ""} · ${when}`;
  const state = game && !game.isOver ? element("em", {}, "Continue") : game ? "Finished" : "Cannot be opened";
  const link = element(
    "a",
    { href: `#game/${saved.id}` },
    element("b", {}, players),
    " ",
    element("small", {}, state, ` · ${about}`),
  );
  const remove = iconButton("close", `Delete the game of ${players}, ${when}`, () =>
    askToDelete(saved.id, players, about, () => row.remove()),
  );
  const row = element("li", {}, link, remove);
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

async function offlineText() {
  if (!(await canWorkOffline())) return "At this address the app works only while the computer that serves it is on.";
  if (!(await worksOffline())) return "Not ready to work offline. Open the app once while online.";
  const install =
    "To install it, choose “Add to Home Screen” (on an iPhone, under Share), and open it once from its icon while online.";
  return `Ready to work offline. ${isInstalled() ? "" : install}`;
}

/** @param {() => void} restored */
function footer(restored) {
  const note = element("p.note");
  offlineText().then((text) => fill(note, text));
  updateReady().then((update) => note.before(button(".primary", update, {}, "Switch to the new version")));
  return element(
    "footer",
    {},
    note,
    button(".quiet", () => showBackup(restored), {}, "Backup"),
  );
}

/** @param {HTMLElement} parent */
async function listGames(parent) {
  const { games, unreadable } = savedGames();
  const notice = `${plural(unreadable, "saved game")} cannot be read by this version, and will be left alone.`;
  fill(parent, games.length > 0 && (await gameList(games)), unreadable > 0 && element("p.notice", {}, notice));
}

/** @param {AbortSignal} left */
export async function homeScreen(left) {
  const games = element("div.stack.saved");
  await listGames(games);
  storeEvents.addEventListener("game", () => listGames(games), { signal: left });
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
      tile("#puzzles", "puzzle", "Puzzles", "Stop or roll?"),
      tile("#progress", "graph", "Progress", "Your rating"),
      tile("#practice", "brain", "Practice", "Play the solver"),
      tile("#position", "search", "One position", "Should I roll?"),
      tile("#cards", "card", "Cards", "When to stop"),
      tile("#help", "help", "Help", "The rules"),
    ),
    games,
    footer(() => listGames(games)),
  );
}
