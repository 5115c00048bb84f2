// Some of a page's work is no timer and no request: storage, decoding, compiling. It is counted here,
// in the page and in each of its workers, so that a drawing can wait for it.

let open = 0;
let begun = 0;
let whenNone: (() => void)[] = [];

/** Counts a piece of work, and returns the function that ends it. That may be called more than once. */
export function begin(): () => void {
  let isOver = false;
  open++;
  begun++;
  return () => {
    if (isOver) return;
    isOver = true;
    if (--open > 0) return;
    const waiting = whenNone;
    whenNone = [];
    for (const tell of waiting) tell();
  };
}

/** Resolves once no work is open, to how much there has been. */
export async function whenDone(): Promise<number> {
  if (open > 0) await new Promise<void>((resolve) => whenNone.push(resolve));
  return begun;
}

/** Has each result of some methods pass through `watch`. With no names, it is all methods of the owner. */
export function watchMethods(owner: object | undefined, watch: (result: unknown) => void, ...names: string[]): void {
  if (!owner) return;
  for (const name of names.length > 0 ? names : Object.keys(owner)) {
    const method: unknown = Object.getOwnPropertyDescriptor(owner, name)?.value;
    if (typeof method !== "function") continue;
    const apply = (target: typeof method, self: unknown, args: unknown[]) => {
      const result: unknown = Reflect.apply(target, self, args);
      watch(result instanceof Promise || result instanceof EventTarget ? result : self);
      return result;
    };
    Reflect.set(owner, name, new Proxy(method, { apply }));
  }
}

export function untilSettled(result: unknown): void {
  if (!(result instanceof Promise)) return;
  const end = begin();
  result.then(end, end);
}

function untilEvent(...types: string[]): (result: unknown) => void {
  return (result) => {
    const end = begin();
    for (const type of types) (result as EventTarget).addEventListener(type, end);
  };
}

export function countWork(): void {
  // Some of these exist only at an https address.
  const prototypeOf = (name: string) => (Reflect.get(globalThis, name) as { prototype: object } | undefined)?.prototype;
  for (const name of ["Response", "Blob", "CacheStorage", "Cache", "SubtleCrypto", "StorageManager", "FileSystemDirectoryHandle", "FileSystemFileHandle"]) {
    watchMethods(prototypeOf(name), untilSettled);
  }
  watchMethods(WebAssembly, untilSettled);
  watchMethods(IDBFactory.prototype, untilEvent("success", "error", "blocked"), "open", "deleteDatabase");
  watchMethods(IDBDatabase.prototype, untilEvent("complete", "abort"), "transaction");
  watchMethods(FileReader.prototype, untilEvent("loadend"), "readAsText", "readAsArrayBuffer", "readAsDataURL");
}
