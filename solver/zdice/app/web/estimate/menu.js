// A menu of turns: a few hundred ways to play a turn, each boiled down to its chance of each score.
// This folder follows zdice/game/{menu,chase,menu_game,estimate}.py, which say more, and is tested against them.

export const WIDTH = 32; // an entry holds the chances of 0 to 31 brains; the last stands for that many or more

export class Menu {
  /** @param {number[][]} turns  with any zeros at the end left out */
  constructor(turns) {
    this.turns = turns.map((turn) => Float64Array.from(turn));
  }

  /** What each entry gains from the turns that score. @param {number[][]} outlook  everyone's chances, by brains banked
   * @param {number} seat */
  worthsOfScoring(outlook, seat) {
    const payoff = Float64Array.from(outlook, (chances) => chances[seat] ?? 0);
    const worths = new Float64Array(this.turns.length);
    for (let entry = 0; entry < worths.length; entry++) {
      const turn = this.turns[entry];
      for (let brains = 1; brains < turn.length; brains++) worths[entry] += turn[brains] * payoff[brains];
    }
    return worths;
  }

  /** The best entry, given `worthsOfScoring` and the worth of scoring nothing.
   * @param {Float64Array} worths @param {number} blank */
  best(worths, blank) {
    let [best, most] = [0, -1];
    for (let entry = 0; entry < worths.length; entry++) {
      const worth = worths[entry] + blank * this.turns[entry][0];
      if (worth > most) [best, most] = [entry, worth];
    }
    return this.turns[best];
  }
}

/** Everyone's chances before a turn. @param {Float64Array} turn @param {number[][]} outlook */
export function expected(turn, outlook) {
  const chances = outlook[0].map(() => 0);
  for (let brains = 0; brains < turn.length; brains++) {
    for (let seat = 0; seat < chances.length; seat++) chances[seat] += turn[brains] * outlook[brains][seat];
  }
  return chances;
}
