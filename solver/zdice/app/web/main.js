// The app's start: it shows the screen that the address names.

import { loadCatalogue } from "./data.js";
import { openGame } from "./game/game.js";
import { savedGames, storageFails, storeEvents } from "./game/store.js";
import { keepForOffline } from "./install.js";
import { Advisor } from "./solver/advisor.js";
import { cardsScreen } from "./ui/cards.js";
import { element, page } from "./ui/dom.js";
import { guardTaps } from "./ui/guard.js";
import { helpScreen } from "./ui/help.js";
import { homeScreen } from "./ui/home.js";
import { useIcons } from "./ui/icons.js";
import { playScreen } from "./ui/play.js";
import { positionScreen } from "./ui/position.js";
import { progressScreen } from "./ui/progress.js";
import { puzzleScreen } from "./ui/puzzles.js";
import { reviewScreen } from "./ui/review.js";
import { setupScreen } from "./ui/setup.js";
import { sentence } from "./ui/words.js";

const RECENT = 12 * 60 * 60 * 1000; // milliseconds for which the app opens on the game last played
const ANSWER_FIRST = 3000; // milliseconds in which a link is answered, before the other sets are fetched

const advisor = new Advisor(() => new Worker("solver/worker.js", { type: "module" }));
let leaving = new AbortController();

/** @param {string} fragment @param {AbortSignal} left  aborted when the screen is left */
async function screenFor(fragment, left) {
  useIcons((await loadCatalogue()).icons);
  const [name, detail] = fragment.split("/");
  if (fragment.includes("=") || name === "position") return positionScreen(advisor, true);
  if (name === "new" || name === "practice") return setupScreen(name === "practice", advisor);
  if (name === "game" || name === "join") return playScreen(await openGame(detail), advisor, left, name === "join");
  if (name === "review") return reviewScreen(await openGame(detail), advisor, left);
  if (name === "puzzles") return puzzleScreen(detail, advisor, left);
  if (name === "progress") return progressScreen(advisor, left);
  if (name === "cards") return cardsScreen(detail);
  return name === "help" ? helpScreen() : homeScreen(left);
}

async function show() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  advisor.dropWaiting();
  const screen = await screenFor(location.hash.slice(1), signal).catch((error) =>
    page("That cannot be opened", element("p.notice", { role: "alert" }, sentence(error.message))),
  );
  if (signal.aborted) return;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  document.getElementById("screen")?.replaceChildren(screen);
  scrollTo(0, 0);
  screen.querySelector("h1")?.focus();
  screen.dispatchEvent(new Event("shown"));
}

/** A tab that was killed comes back to its game. Another copy of the app on this host may have one that we cannot open. */
async function resume() {
  const [latest] = savedGames().games;
  if (location.hash || !latest || Date.now() - latest.changed > RECENT) return;
  if ((await openGame(latest.id).catch(() => null)) && !location.hash)
    history.replaceState(null, "", `#game/${latest.id}`);
}

storeEvents.addEventListener("trouble", () =>
  document.getElementById("trouble")?.toggleAttribute("hidden", !storageFails()),
);
addEventListener("hashchange", show);
keepForOffline(location.hash.includes("=") ? ANSWER_FIRST : 0);
guardTaps();
resume().then(show);
