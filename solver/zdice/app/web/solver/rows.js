// The solver's memory, and its inner loops. The memory is kept from one solve to the next, so none becomes garbage.
//
// A row of numbers is known by the place of its first cell. Rows have zeros between them, so `row + 2` is the same row
// read two lanes on, and no loop need look out for its ends.

const CHUNK = 1 << 18; // cells; 1 MB
const FIRST_CHUNKS = 64; // enough for any built-in set; what is never written takes up no memory
const MARGIN = 64; // cells of zeros at the start of a chunk
const MOST_TERMS = 1 << 18; // of all the sums under way

/** Lanes are added up so many at a time, so a row's length is a multiple of this. */
export const LANES_AT_ONCE = 4;

/** A row of zeros, in the first chunk, which is never written. No row is at 0, so 0 stands for "not yet known". */
export const ZEROS = MARGIN;

let cells = new Float32Array(FIRST_CHUNKS * CHUNK);
let chunksTaken = 1;

// The terms of the sums under way, as a stack: finding one term may take other sums.
const termRows = new Int32Array(MOST_TERMS);
const termWeights = new Float64Array(MOST_TERMS);
let terms = 0;

function newChunk() {
  if (chunksTaken * CHUNK === cells.length) {
    const larger = new Float32Array(2 * cells.length);
    larger.set(cells);
    cells = larger;
  }
  return chunksTaken++ * CHUNK;
}

/** Begin a sum, to be ended by `Rows.endSum`. */
export function beginSum() {
  return terms;
}

/** @param {number} row @param {number} weight */
export function addTerm(row, weight) {
  termRows[terms] = row;
  termWeights[terms] = weight;
  terms += 1;
}

/** The rows of one layer, which are handed out in order and all taken back at once. */
export class Rows {
  /** @type {number[]} */
  #chunks = [];
  #chunk = -1;
  #used = CHUNK;
  lanes = 0;
  /** From one row to the next. */
  stride = 0;
  #hands = 0;
  /** @type {number[]} */
  #spare = [];

  /** Forget all. @param {number} lanes @param {number} furthestShift  by which a row will be read
   * @param {number} hands  how many there are */
  reset(lanes, furthestShift, hands) {
    this.#hands = hands;
    this.#spare = [];
    this.#chunk = -1;
    this.#used = CHUNK;
    this.lanes = lanes;
    this.stride = lanes + furthestShift;
    terms = 0;
  }

  /** The first of a row for each hand, to work in. */
  borrow() {
    return this.#spare.pop() ?? this.newRows(this.#hands);
  }

  /** @param {number} borrowed */
  giveBack(borrowed) {
    this.#spare.push(borrowed);
  }

  /** The first of so many rows, `stride` apart, whose cells are yet to be set. @param {number} count */
  newRows(count) {
    const { lanes, stride } = this;
    if (this.#used + count * stride > CHUNK) {
      this.#chunk += 1;
      this.#used = MARGIN;
      if (this.#chunk === this.#chunks.length) this.#chunks.push(newChunk());
    }
    const first = this.#chunks[this.#chunk] + this.#used;
    this.#used += count * stride;
    for (let row = first; row < first + count * stride; row += stride) {
      for (let gap = lanes; gap < stride; gap++) cells[row + gap] = 0;
    }
    return first;
  }

  /** @param {ArrayLike<number>} values */
  from(values) {
    const row = this.newRows(1);
    cells.set(values, row);
    return row;
  }

  /** Set a row to the sum of the terms added since `begun`. Most of a solve is spent here.
   * @param {number} begun @param {number} row */
  endSum(begun, row) {
    const all = cells;
    const end = terms;
    for (let lane = 0; lane < this.lanes; lane += LANES_AT_ONCE) {
      let first = 0;
      let second = 0;
      let third = 0;
      let fourth = 0;
      for (let term = begun; term < end; term++) {
        const cell = termRows[term] + lane;
        const weight = termWeights[term];
        first += weight * all[cell];
        second += weight * all[cell + 1];
        third += weight * all[cell + 2];
        fourth += weight * all[cell + 3];
      }
      all[row + lane] = first;
      all[row + lane + 1] = second;
      all[row + lane + 2] = third;
      all[row + lane + 3] = fourth;
    }
    terms = begun;
    return row;
  }

  /** Set a row to `low`, raised by a share of the way to `high` wherever that is higher.
   * @param {number} row @param {number} low @param {number} high @param {number} share */
  raise(row, low, high, share) {
    const all = cells;
    for (let lane = 0; lane < this.lanes; lane++) {
      const from = all[low + lane];
      const rise = all[high + lane] - from;
      all[row + lane] = from + 0.5 * share * (rise + Math.abs(rise)); // a test of the sign would be far slower
    }
    return row;
  }

  /** Multiply the cells that are above 0. @param {number} row @param {number} factor */
  magnifyGains(row, factor) {
    for (let cell = row; cell < row + this.lanes; cell++) if (cells[cell] > 0) cells[cell] *= factor;
  }

  /** One cell of a row; 0 outside it. @param {number} row @param {number} lane */
  cell(row, lane) {
    return lane >= 0 && lane < this.lanes ? cells[row + lane] : 0;
  }

  /** @param {number} row @param {number} lane @param {number} more */
  addToCell(row, lane, more) {
    cells[row + lane] += more;
  }
}
