// Runs in each worker of a page that is being drawn, before the worker's own script. It tells the page when the worker has nothing left to do.

import { begin, countWork, untilSettled, watchMethods, whenDone } from "./pending";
import { ASK, CLOSED, CONNECT, DONE } from "./signals";

/** A worker's timers run this much faster, and those beyond a page's horizon are not waited for. */
const SPEED = 50;
const HORIZON = 10_000;

const tell = postMessage.bind(globalThis) as (message: string) => void;
const [realSet, realClear, realClose] = [setTimeout.bind(globalThis), clearTimeout.bind(globalThis), close.bind(globalThis)];
const timers = new Map<number, () => void>();
let now = 0;

function set(handler: (...args: unknown[]) => void, delay: unknown, ...args: unknown[]): number {
  const wait = Math.max(4, Number(delay) || 0);
  const due = now + wait;
  if (due > HORIZON) return realSet(handler, wait, ...args);
  const end = begin();
  const id = realSet(() => {
    now = Math.max(now, due);
    end();
    handler(...args);
  }, wait / SPEED);
  timers.set(id, end);
  return id;
}

/** Waits until a whole turn has begun no new work. */
async function answer(): Promise<void> {
  for (let before = -1, after = await whenDone(); before !== after; [before, after] = [after, await whenDone()]) {
    await new Promise((resolve) => realSet(resolve));
  }
  tell(DONE + String(await whenDone()));
}

countWork();
watchMethods(Object.getPrototypeOf(Object.getPrototypeOf(globalThis)) as object, untilSettled, "fetch");
Object.assign(globalThis, {
  setTimeout: set,
  clearTimeout: (id: number) => {
    timers.get(id)?.();
    realClear(id);
  },
  close: () => {
    tell(CLOSED);
    realClose();
  },
});

addEventListener("message", (event) => {
  if (event.data !== ASK && event.data !== CONNECT) return;
  event.stopImmediatePropagation();
  if (event.data === ASK) {
    void answer();
    return;
  }
  const connect = new MessageEvent("connect", { ports: [...event.ports] });
  dispatchEvent(connect);
  (globalThis as { onconnect?: (event: MessageEvent) => void }).onconnect?.(connect);
});
