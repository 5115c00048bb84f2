// The page's timers run on a clock of ours, which jumps from one to the next. So a page that
// draws after three seconds costs no time, and a slow machine draws what a fast one does.

/** In the page's milliseconds: how long it gets, how much passes between looks at the network, a frame, the least delay. */
const HORIZON = 10_000;
const STRIDE = 250;
const FRAME = 16;
const LEAST = 4;

/** How long a patient drawing gets, and the share of the time so far that is its least delay past the usual horizon. */
const FAR_HORIZON = 600_000;
const COARSE = 1 / 50;

const DAY = 86_400_000;

interface Timer {
  due: number;
  every?: number;
  run: () => void;
}

declare const scheduler: { postTask(task: () => void, options: { priority: string }): Promise<void> };
const tasks = scheduler; // a page may take the name for something of its own

const timers = new Map<number, Timer>();
let lastID = 0;
let now = 0;
let horizon = HORIZON;
let textAtHalfTime: string | undefined;

/** Whether the page has asked for the date. */
export let isDated = false;

const realTimeout = setTimeout.bind(window);

/** Resolves after so many real milliseconds. */
export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => realTimeout(resolve, milliseconds));
}

/** Resolves when the page has nothing else to do. */
export function whenIdle(): Promise<void> {
  return tasks.postTask(() => undefined, { priority: "background" });
}

/** Late in a drawing a quick timer slows down, so that an animation costs little. */
function dueAfter(wait: number): number {
  return now + Math.max(wait, now < HORIZON ? LEAST : Math.floor(now * COARSE));
}

function add(handler: unknown, delay: unknown, args: unknown[], repeat = false): number {
  const wait = Number(delay) || 0;
  const run = (): unknown => (typeof handler === "function" ? Reflect.apply(handler, window, args) : window.eval(String(handler)));
  timers.set(++lastID, { due: dueAfter(wait), run, ...(repeat && { every: wait }) });
  return lastID;
}

export function takeOverClock(second: boolean, patient: boolean, today: number): void {
  const cancel = (id: number) => void timers.delete(id);
  Object.assign(window, {
    setTimeout: (handler: unknown, delay: unknown, ...args: unknown[]) => add(handler, delay, args),
    setInterval: (handler: unknown, delay: unknown, ...args: unknown[]) => add(handler, delay, args, true),
    requestAnimationFrame: (handler: unknown) => add(handler, FRAME, [performance.now() + FRAME]),
    requestIdleCallback: (handler: unknown) => add(handler, FRAME, [{ didTimeout: false, timeRemaining: () => FRAME }]),
    clearTimeout: cancel,
    clearInterval: cancel,
    cancelAnimationFrame: cancel,
    cancelIdleCallback: cancel,
  });
  if (patient) horizon = FAR_HORIZON;
  // A patient drawing starts earlier in the day, so that it brings out nothing that is held back until tomorrow.
  const start = Math.max(today + HORIZON - horizon, today - (today % DAY));
  if (second) horizon += horizon / 5; // so that a page which never comes to rest comes out otherwise

  const realElapsed = performance.now.bind(performance);
  let readings = 0; // each takes a moment, or a page that waits in a loop would wait for ever
  const date = () => {
    isDated = true;
    return start + now + Math.floor(readings++ / 100);
  };
  performance.now = () => realElapsed() + now;
  Date.now = date;
  window.Date = new Proxy(Date, {
    construct: (real, args, target) => Reflect.construct(real, args.length ? args : [date()], target) as object,
    apply: (real) => new real(date()).toString(),
  });
  spellNowInEnglish(date, (moment) => Math.abs(Number(moment) - start - now) < HORIZON);
}

/** The Go side leaves the present date out of a page's text, and knows it by its English words. */
function spellNowInEnglish(date: () => number, isNow: (moment: Date | number) => boolean): void {
  for (const name of ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"] as const) {
    const real = Reflect.get(Date.prototype, name) as (locales?: Intl.LocalesArgument, options?: object) => string;
    Date.prototype[name] = function (this: Date, locales?: Intl.LocalesArgument, options?: object) {
      return real.call(this, isNow(this) ? "en" : locales, options);
    };
  }
  const { prototype } = Intl.DateTimeFormat;
  const original = Object.defineProperties({}, Object.getOwnPropertyDescriptors(prototype));
  Object.defineProperty(prototype, "format", {
    get(this: Intl.DateTimeFormat) {
      return (moment: Date | number = date()) => {
        const format = isNow(moment) ? new Intl.DateTimeFormat("en", this.resolvedOptions() as Intl.DateTimeFormatOptions) : this;
        return (Reflect.get(original, "format", format) as (moment: Date | number) => string)(moment);
      };
    },
  });
}

function earliest(): [number, Timer] | undefined {
  let first: [number, Timer] | undefined;
  for (const entry of timers) {
    if (entry[1].due < (first?.[1].due ?? horizon)) first = entry;
  }
  return first;
}

/** Runs the next few timers. It returns false if none is due before the horizon. */
export async function runTimers(): Promise<boolean> {
  const first = earliest();
  if (!first) return false;
  const until = first[1].due + STRIDE;
  for (let next: typeof first | undefined = first; next && next[1].due < until; next = earliest()) {
    const [id, timer] = next;
    now = timer.due;
    if (now > horizon / 2) textAtHalfTime ??= document.documentElement.textContent;
    if (timer.every !== undefined) timer.due = dueAfter(timer.every);
    else timers.delete(id);
    try {
      timer.run();
    } catch (error) {
      reportError(error);
    }
    await whenIdle();
  }
  return true;
}

/** Whether a timer is due in the ten minutes after the drawing. */
export function isWaiting(): boolean {
  return [...timers.values()].some(({ due }) => due < horizon + FAR_HORIZON);
}

/** Whether the page's text was still changing when its time ran out. */
export function isRestless(): boolean {
  return timers.size > 0 && textAtHalfTime !== undefined && textAtHalfTime !== document.documentElement.textContent;
}
