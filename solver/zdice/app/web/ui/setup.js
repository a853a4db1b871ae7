// Setting up a game, at the table or for practice. It opens as it was last left.

import { loadCatalogue, setOf } from "../data.js";
import { BOTS } from "../game/bots.js";
import { startGame, withFingerprint } from "../game/game.js";
import { lastSetup } from "../game/store.js";
import { HIGHEST_TARGET } from "../rules/ruleset.js";
import { sampleDie } from "./dice.js";
import { button, element, fill, page } from "./dom.js";
import { group, option, radios, row, SETTINGS, stepper } from "./fields.js";
import { modeChooser } from "./game-menu.js";
import { isUnnamed, named, playerList } from "./players.js";
import { sentence } from "./words.js";

/** @import {Catalogue} from "../data.js" */
/** @import {Setup} from "../game/store.js" */
/** @import {Advisor} from "../solver/advisor.js" */

/** @typedef {{heroes: boolean, santa: boolean, bus: boolean, house: boolean}} Boxes */

/** @param {string} set @returns {Boxes} */
function boxesOf(set) {
  const [cup, bus] = set.split("-");
  const both = cup === "sequel";
  return {
    heroes: both || cup === "heroes",
    santa: both || cup === "santa",
    bus: Boolean(bus),
    house: cup === "house",
  };
}

/** @param {Catalogue} catalogue @param {boolean} practice @returns {Setup} */
function firstSetup({ usual }, practice) {
  const players = practice
    ? [
        { name: "You", advised: true },
        { name: BOTS.solver.name, advised: false, bot: "solver" },
      ]
    : [
        { name: "", advised: true },
        { name: "", advised: false },
      ];
  return { ...structuredClone(usual), players, mode: practice ? "review" : "always", practice };
}

/** @param {Setup} setup @param {keyof typeof SETTINGS} name */
function setting({ settings }, name) {
  const { label, choices } = SETTINGS[name];
  return radios(label, choices, settings[name], (value) => Object.assign(settings, { [name]: value }));
}

/** @param {Setup} setup @param {Catalogue} catalogue @param {HTMLElement} refillChooser  hidden for a house set */
function boxes(setup, { sets }, refillChooser) {
  const house = sets.find(({ id }) => id === "house");
  const on = boxesOf(setup.set);
  /** @param {keyof typeof on} box @param {string} label @param {string} about @param {string[][]} dice */
  const tick = (box, label, about, dice) => {
    const changed = (/** @type {boolean} */ ticked) => {
      on[box] = ticked;
      setup.set = on.house ? "house" : setOf(Object.entries(on).flatMap(([name, isOn]) => (isOn ? name : [])));
      expansions.hidden = refillChooser.hidden = on.house;
    };
    const picture = element(
      "span.sample",
      {},
      dice.map(([paint, face]) => sampleDie(paint, face)),
    );
    return option({ type: "checkbox", checked: on[box] }, changed, label, about, picture);
  };
  const expansions = element(
    "div.list",
    { hidden: on.house },
    tick("heroes", "The Hunk and the Hottie", "From Double Feature", [
      ["hunk", "shotgun"],
      ["hottie", "feet"],
    ]),
    tick("santa", "Santa", "From Double Feature", [["santa", "helmet"]]),
    tick("bus", "The School Bus", "The twelve-sided die", [["bus", "bus"]]),
  );
  refillChooser.hidden = on.house;
  return group(
    "Besides the base game",
    house && element("div.list", {}, tick("house", house.title, "Your house set", [])),
    expansions,
  );
}

/** @param {Setup} setup */
function opponent({ players }) {
  const bot = players.find((player) => player.bot) ?? players[1];
  /** @type {[string, string, string][]} */
  const bots = Object.entries(BOTS).map(([id, { name, about }]) => [id, name, about]);
  return [
    radios("Your opponent", bots, bot.bot ?? "", (id) => Object.assign(bot, { bot: id, name: BOTS[id].name })),
    radios(
      "You play",
      [
        ["first", "First"],
        ["second", "Second"],
      ],
      players[0].bot ? "second" : "first",
      () => players.reverse(),
      true,
    ),
  ];
}

/** @param {Setup} setup */
function target({ settings }) {
  const field = stepper("Target", settings.target, [1, HIGHEST_TARGET], (value) =>
    Object.assign(settings, { target: value }),
  );
  return group("The target", element("div.list", {}, row("Brains to reach", field)));
}

/** @param {Setup} setup */
function headStart(setup) {
  const about = "Weaker seats get a head start, if that is fairer.";
  const input = { type: "checkbox", checked: Boolean(setup.evenSeats) };
  return element(
    "div.list",
    {},
    option(input, (on) => Object.assign(setup, { evenSeats: on }), "Even out the seats", about),
  );
}

/** @param {boolean} practice @param {Advisor} advisor */
export async function setupScreen(practice, advisor) {
  const catalogue = await loadCatalogue();
  const setup = lastSetup(practice) ?? firstSetup(catalogue, practice);
  if (!catalogue.sets.some(({ id }) => id === setup.set)) setup.set = catalogue.usual.set;
  const { refill: wanted } = { ...catalogue.usual.settings, ...setup.settings };
  const refills = SETTINGS.refill.choices.map(([value]) => value);
  setup.settings.refill = refills.includes(wanted) ? wanted : refills[0];
  setup.players = setup.players.map((player) => (isUnnamed(player) ? { ...player, name: "" } : player));
  const refillChooser = setting(setup, "refill");
  const problem = element("p.problem", { role: "alert" });
  /** @param {"game" | "join"} route */
  const begin = async (route) => {
    try {
      const id = await startGame(await withFingerprint({ ...setup, players: named(setup.players) }), advisor);
      location.replace(`#${route}/${id}`);
    } catch (error) {
      fill(problem, sentence(error instanceof Error ? error.message : String(error)));
    }
  };
  const join = !practice && button("", () => begin("join"), {}, "Join under way");
  return page(
    practice ? "Practice" : "New game",
    practice ? opponent(setup) : playerList(setup.players, 1),
    headStart(setup),
    boxes(setup, catalogue, refillChooser),
    target(setup),
    setting(setup, "ending"),
    setting(setup, "tiebreak"),
    refillChooser,
    modeChooser(setup.mode, (mode) => {
      setup.mode = mode;
    }),
    element(
      "footer.sticky",
      {},
      problem,
      element(
        "div.pairs",
        {},
        join,
        button(".primary", () => begin("game"), {}, "Start"),
      ),
    ),
  );
}
