// Binary search, as Go's sort.Search.

/** The position of the first item that passes a test, given that all after it pass too. It is the length if none does. */
export function firstThat<T>(items: T[], passes: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (passes(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}
