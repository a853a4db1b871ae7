// A menu of turns: a few hundred ways to play a turn, each boiled down to its chance of each score.
// This folder follows zdice/game/{menu,chase,menu_game,estimate}.py, which say more, and is tested against them.

const LEAST_WIDTH = 32;

export class Menu {
  #payoff;

  /** @param {number[][]} turns  with any zeros at the end left out */
  constructor(turns) {
    /** An entry has the chances of so many scores, from 0. The last is for that many brains or more. */
    this.width = Math.max(LEAST_WIDTH, ...turns.map((turn) => turn.length));
    this.#payoff = new Float64Array(this.width);
    this.turns = turns.map((turn) => Float64Array.from(turn));
    this.blanks = Float64Array.from(turns, (turn) => turn[0]);
  }

  /** Room for `worthsOfScoring`. */
  newWorths() {
    return new Float64Array(this.turns.length);
  }

  /** What each entry gains from the turns that score. @param {number[][]} outlook  everyone's chances, by brains banked
   * @param {number} seat @param {Float64Array} worths  to fill in */
  worthsOfScoring(outlook, seat, worths) {
    const payoff = this.#payoff;
    for (let brains = 1; brains < this.width; brains++) payoff[brains] = outlook[brains][seat];
    let least = 1; // in a final round, most turns score too little to matter
    while (least < this.width && !payoff[least]) least++;
    for (let entry = 0; entry < worths.length; entry++) {
      const turn = this.turns[entry];
      let worth = 0;
      for (let brains = least; brains < turn.length; brains++) worth += turn[brains] * payoff[brains];
      worths[entry] = worth;
    }
    return worths;
  }

  /** The best entry, given `worthsOfScoring` and the worth of scoring nothing.
   * @param {Float64Array} worths @param {number} blank */
  best(worths, blank) {
    const { blanks } = this;
    let best = 0;
    let most = -1;
    for (let entry = 0; entry < worths.length; entry++) {
      const worth = worths[entry] + blank * blanks[entry];
      if (worth <= most) continue;
      best = entry;
      most = worth;
    }
    return this.turns[best];
  }
}

/** Everyone's chances before a turn. @param {Float64Array} turn @param {number[][]} outlook */
export function expected(turn, outlook) {
  return outlook[0].map((_, seat) => {
    let chance = 0;
    for (let brains = 0; brains < turn.length; brains++) chance += turn[brains] * outlook[brains][seat];
    return chance;
  });
}
