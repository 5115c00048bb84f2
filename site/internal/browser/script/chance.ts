// A page gets the same random numbers at every drawing, so that its hashes stay. The second
// drawing gets their opposites, which shows whether they matter.

/** The places in the page's scripts that asked for a random number. */
export const chances = new Set<string>();

/** A stack trace is slow, and a page that asks this often has shown where it asks. */
let tracesLeft = 200;

function noteChance(): void {
  if (tracesLeft-- > 0) chances.add(new Error().stack ?? "");
}

export function loadDice(second: boolean): void {
  const modulus = 2 ** 31 - 1;
  let state = 123_456_789;
  const random = () => {
    noteChance();
    state = (state * 48_271) % modulus; // Park and Miller's generator
    return (second ? modulus - state : state) / modulus;
  };
  const hex = () => Math.floor(random() * 16).toString(16);
  Math.random = random;
  Object.assign(crypto, {
    randomUUID: () => "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, hex),
    getRandomValues: (array: ArrayBufferView) => {
      const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
      bytes.set(bytes.map(() => random() * 256));
      return array;
    },
  });
}
