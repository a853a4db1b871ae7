// Memory for the solver's rows of numbers, kept from one solve to the next so that none of it becomes garbage.
//
// A row is known by one whole number, its handle: its chunk, then its place in the chunk. Its first cell is its length.

const PLACE_BITS = 19;
const PLACE_MASK = (1 << PLACE_BITS) - 1;
const CHUNK = 1 << PLACE_BITS; // cells; 2 MB

/** The handle of a row with no cells. No handle is 0, so 0 can stand for "not yet worked out". */
export const EMPTY = 1;

/** Every arena's chunks. The first holds only the empty row. */
const chunks = [new Float32Array(2)];

/** Hands out cells in order, and takes all of them back at once. */
export class Arena {
  /** @type {number[]} */
  #owned = [];
  #current = -1;
  #used = CHUNK;

  clear() {
    this.#current = -1;
    this.#used = CHUNK;
  }

  /** @param {number} cells */
  #take(cells) {
    if (this.#used + cells > CHUNK) {
      this.#current += 1;
      this.#used = 0;
      if (this.#current === this.#owned.length) this.#owned.push(chunks.push(new Float32Array(CHUNK)) - 1);
    }
    this.#used += cells;
    return (this.#owned[this.#current] << PLACE_BITS) | (this.#used - cells);
  }

  /** Keep the first `length` of these values as a row. @param {Float64Array} values @param {number} length */
  keep(values, length) {
    if (!length) return EMPTY;
    const handle = this.#take(length + 1);
    const cells = chunks[handle >> PLACE_BITS];
    const first = (handle & PLACE_MASK) + 1;
    cells[first - 1] = length;
    for (let lane = 0; lane < length; lane++) cells[first + lane] = values[lane];
    return handle;
  }

  /** Room for so many handles, all 0. @param {number} count */
  handles(count) {
    const handle = this.#take(count);
    const bytes = (handle & PLACE_MASK) * Float32Array.BYTES_PER_ELEMENT;
    return new Int32Array(chunks[handle >> PLACE_BITS].buffer, bytes, count).fill(0);
  }
}

/** One cell of a row; 0 outside it. @param {number} handle @param {number} lane */
export function cellOf(handle, lane) {
  const cells = chunks[handle >> PLACE_BITS];
  const head = handle & PLACE_MASK;
  return lane >= 0 && lane < cells[head] ? cells[head + 1 + lane] : 0;
}

/** The solver's inner loop: `total[lane] += weight * row[lane + shift]`, wherever both have that cell.
 * @param {Float64Array} total @param {number} handle @param {number} weight @param {number} shift */
export function addRow(total, handle, weight, shift) {
  const cells = chunks[handle >> PLACE_BITS];
  const head = handle & PLACE_MASK;
  const end = Math.min((cells[head] | 0) - shift, total.length);
  const first = head + 1 + shift;
  for (let lane = shift < 0 ? -shift : 0; lane < end; lane++) total[lane] += weight * cells[first + lane];
}

/** Raise `best` to a row wherever that is higher, or only by a share of the way.
 * @param {Float64Array} best @param {number} handle @param {number} share */
export function raiseTo(best, handle, share) {
  const cells = chunks[handle >> PLACE_BITS];
  const first = (handle & PLACE_MASK) + 1;
  const end = cells[first - 1] | 0;
  for (let lane = 0; lane < end; lane++) {
    if (cells[first + lane] > best[lane]) best[lane] += share * (cells[first + lane] - best[lane]);
  }
}
