// Small helpers for lists of numbers.

/** @param {Iterable<number>} numbers */
export function sum(numbers) {
  let total = 0;
  for (const number of numbers) total += number;
  return total;
}

/** The whole numbers from `first` up to but not including `end`. @param {number} first @param {number} end */
export function range(first, end) {
  const numbers = [];
  for (let number = first; number < end; number++) numbers.push(number);
  return numbers;
}

/** @template T @param {T} item @param {number} times @returns {T[]} */
export function repeat(item, times) {
  return Array(Math.max(times, 0)).fill(item);
}

/** The first of the items with the highest score. @template T @param {T[]} items @param {(item: T) => number} score */
export function highest(items, score) {
  return items.reduce((best, item) => (score(item) > score(best) ? item : best));
}

/** What a map holds for a key, made and kept if need be.
 * @template K, V @param {Map<K, V>} map @param {K} key @param {() => V} make */
export function remembered(map, key, make) {
  let value = map.get(key);
  if (value === undefined) {
    value = make();
    map.set(key, value);
  }
  return value;
}
