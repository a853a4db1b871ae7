// Setting up a game, at the table or for practice. It opens as it was last left.

import { loadCatalogue } from "../data.js";
import { BOTS } from "../game/bots.js";
import { startGame } from "../game/game.js";
import { lastSetup } from "../game/store.js";
import { HIGHEST_TARGET } from "../rules/ruleset.js";
import { MOST_PLAYERS } from "../rules/standing.js";
import { sampleDie } from "./dice.js";
import { button, element, enable, fill, iconButton, page, refill } from "./dom.js";
import { group, option, radios, row, stepper } from "./fields.js";
import { modeChooser } from "./game-menu.js";
import { icon } from "./icons.js";
import { sentence } from "./words.js";

/** @import {Catalogue} from "../data.js" */
/** @import {Player, Setup} from "../game/store.js" */

const LONGEST_NAME = 40; // as in the coach's logs

/** @type {[string, string, string][]} */
const REFILLS = [
  ["below-three", "With under three dice left", "As the rule sheet says."],
  ["when-short", "Only when it runs out", "When it has too few for the draw."],
];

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

/** @param {Boxes} boxes */
function setOf({ heroes, santa, bus, house }) {
  if (house) return "house";
  const [withHeroes, without] = santa ? ["sequel", "santa"] : ["heroes", "base"];
  const cup = heroes ? withHeroes : without;
  return bus ? `${cup}-bus` : cup;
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

/** @param {Setup} setup */
function refills({ settings }) {
  return radios("Brains go back in the cup", REFILLS, settings.refill, (value) => {
    settings.refill = value;
  });
}

/** @param {Setup} setup @param {Catalogue} catalogue @param {HTMLElement} refillChooser  hidden for a house set */
function boxes(setup, { sets }, refillChooser) {
  const house = sets.find(({ id }) => id === "house");
  const on = boxesOf(setup.set);
  /** @param {keyof typeof on} box @param {string} label @param {string} about @param {string[][]} dice */
  const tick = (box, label, about, dice) => {
    const changed = (/** @type {boolean} */ ticked) => {
      on[box] = ticked;
      setup.set = setOf(on);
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

/** @param {Player[]} players */
function playerList(players) {
  const list = element("div.list");
  const add = button(
    ".quiet",
    () => {
      players.push({ name: "", advised: false });
      draw();
      /** @type {HTMLElement | null} */ (list.querySelector(".row:last-child input"))?.focus();
    },
    {},
    icon("plus"),
    "Add a player",
  );
  /** @param {Player} player @param {number} seat */
  const playerRow = (player, seat) => {
    const label = `Player ${seat + 1}`;
    const attributes = {
      type: "text",
      value: player.name,
      placeholder: label,
      "aria-label": label,
      maxlength: LONGEST_NAME,
      autocomplete: "off",
    };
    const name = element("input.grow", {
      ...attributes,
      oninput: (event) => {
        player.name = event.target.value;
      },
    });
    const advised = option(
      { type: "checkbox", checked: player.advised },
      (on) => {
        player.advised = on;
      },
      "Advice",
    );
    const remove = iconButton("close", `Remove player ${seat + 1}`, () => {
      players.splice(seat, 1);
      draw();
    });
    enable(remove, players.length > 1);
    return element("div.row.player", { role: "group", "aria-label": `Seat ${seat + 1}` }, name, advised, remove);
  };
  const draw = () => {
    refill(list, players.map(playerRow));
    add.hidden = players.length >= MOST_PLAYERS;
  };
  draw();
  return group("Players, in the order that they play", list, add);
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
function endings({ settings }) {
  /** @param {"ending" | "tiebreak"} name @returns {(value: string) => void} */
  const choose = (name) => (value) => {
    settings[name] = value;
  };
  const target = stepper("Target", settings.target, [1, HIGHEST_TARGET], (value) => {
    settings.target = value;
  });
  return [
    group("The target", element("div.list", {}, row("Brains to reach", target))),
    radios(
      "Once someone reaches it",
      [
        ["finish-round", "Finish the round", "Everyone has had the same number of turns."],
        ["last-turn", "Everyone else gets one more turn", "Even those who have played in this round."],
        ["instant", "They win at once", "Nobody gets a reply."],
      ],
      settings.ending,
      choose("ending"),
    ),
    radios(
      "If the lead is tied",
      [
        ["until-decided", "Play on until one wins", "The leaders alone play more rounds."],
        ["one-round", "Play one more round", "Any who are still tied share the win."],
        ["shared", "Share the win"],
      ],
      settings.tiebreak,
      choose("tiebreak"),
    ),
  ];
}

/** A log lists the players with commas between them, and tells them apart by name. @param {Player[]} players */
function problemWith(players) {
  const names = players.map(({ name }) => name.toLowerCase());
  if (new Set(names).size < names.length) return "each player needs a name of their own";
  return names.some((name) => name.includes(",")) ? "a name cannot hold a comma" : null;
}

/** @param {boolean} practice */
export async function setupScreen(practice) {
  const catalogue = await loadCatalogue();
  const setup = lastSetup(practice) ?? firstSetup(catalogue, practice);
  if (!catalogue.sets.some(({ id }) => id === setup.set)) setup.set = catalogue.usual.set;
  const { refill: wanted } = { ...catalogue.usual.settings, ...setup.settings };
  setup.settings.refill = (REFILLS.find(([value]) => value === wanted) ?? REFILLS[0])[0];
  const refillChooser = refills(setup);
  const problem = element("p.problem", { role: "alert" });
  /** @param {"game" | "join"} route */
  const begin = async (route) => {
    /** @param {string} name */
    const tidied = (name) => name.replace(/[\p{C}\p{Z}]+/gu, (gap) => (gap === "\u200d" ? "" : " ")).trim();
    const players = setup.players.map((player, seat) => ({
      ...player,
      name: tidied(player.name) || `Player ${seat + 1}`,
    }));
    const wrong = problemWith(players);
    if (wrong) return fill(problem, sentence(wrong));
    navigator.storage?.persist?.();
    await startGame({ ...setup, players }).then(
      (id) => location.replace(`#${route}/${id}`),
      (error) => fill(problem, sentence(error.message)),
    );
  };
  const join = !practice && button("", () => begin("join"), {}, "Join under way");
  return page(
    practice ? "Practice" : "New game",
    practice ? opponent(setup) : playerList(setup.players),
    boxes(setup, catalogue, refillChooser),
    endings(setup),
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
