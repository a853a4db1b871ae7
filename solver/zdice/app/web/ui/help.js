// The game's rules and the app's limits, on one screen: opening a topic closes the last.

import { sampleDie } from "./dice.js";
import { element, page } from "./dom.js";

/** Each topic's lines: a die's paint, its face, and the words. @type {Record<string, string[][]>} */
const TOPICS = {
  "The game": [
    ["", "", "Draw three dice from the cup and roll them. Green dice are kind, and red ones are not."],
    ["green", "brain", "Brains are set aside, and score if you stop."],
    ["red", "shotgun", "Three shotguns are a bust: the turn scores nothing."],
    ["yellow", "feet", "Feet are rolled again if you go on, with new dice to make three."],
    [
      "",
      "",
      "If the cup runs short, put the brain dice back; you keep their score. The end begins at 13 brains, and the most brains win.",
    ],
  ],
  "Double Feature": [
    [
      "hunk",
      "shotgun",
      "When a hero rolls a shotgun, other heroes who are brains are rescued: they go back in the cup, and you lose those brains. Santa’s double brain is safe.",
    ],
    ["santa", "helmet", "With Santa’s helmet, it takes four shotguns."],
    ["santa", "drink", "With his energy drink, green feet are brains."],
  ],
  "The School Bus": [
    [
      "bus",
      "bus",
      "After the first roll you may roll the bus die in place of one that you would draw. To stay on, discard your feet. Get off, and it is gone.",
    ],
    ["bus", "stop", "Stop: the turn ends, and scores."],
    ["bus", "yield", "Yield: this roll’s shotguns are feet."],
    ["bus", "dead-end", "Dead End: this roll’s feet are brains."],
    ["bus", "run-over", "Run Over: lose a brain, and the bus."],
  ],
  "Using the app": [
    ["", "", "Tap each die as it fell, in any order. A roll with a bus key in it is a bus ride. Tap Stop to bank."],
    [
      "",
      "",
      "Tap the big word to do it, and the scoreboard to correct it. For a player without advice, tap the turn’s total. Players come and go in the menu.",
    ],
    ["", "", "Games are kept in this browser alone. Nothing is sent anywhere."],
    ["", "", "The screen stays on in play; on an iPhone, only from iOS 18.4."],
  ],
  "How good is the advice?": [
    [
      "",
      "",
      "The chance to bust is exact. The rest is approximate, as your device solves a smaller model of the turn.",
    ],
    [
      "",
      "",
      "In tests of the built-in sets against zdice’s full solver, the chances shown were within 1 point, and following the advice lost under 0.01 points a decision, and 0.5 at worst. Played for brains, it lost at most 0.02.",
    ],
    [
      "",
      "",
      "With four or more players, the chances before the final round are an estimate in both, and can be a few points out.",
    ],
  ],
};

export function helpScreen() {
  const topics = Object.entries(TOPICS).map(([title, lines], place) => {
    const shown = lines.map(([paint, face, words]) =>
      element("p", {}, paint && sampleDie(paint, face), element("span", {}, words)),
    );
    return element("details", { name: "help", open: place === 0 }, element("summary", {}, title), shown);
  });
  const note = element("p.note", {}, "Zombie Dice is published by Steve Jackson Games. This app is not theirs.");
  return page("Help", element("div.list.help", {}, topics), note);
}
