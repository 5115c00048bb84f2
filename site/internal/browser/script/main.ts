// Runs in a page that is being drawn, before the page's own scripts. The Go package browser calls it.

import { chances, loadDice } from "./chance";
import { isDated, isRestless, isWaiting, pause, runTimers, takeOverClock, whenIdle } from "./clock";
import { standInForNetwork, standInForPictures } from "./network";
import { countWork, whenDone } from "./pending";
import { restoreTeX, standIns } from "./typesetters";
import { watchWorkers, whenWorkersDone } from "./workers";

/** Set by the Go side: whether this drawing gets the other dice, whether it waits for late timers, and its date. */
declare const SECOND: boolean;
declare const PATIENT: boolean;
declare const NOW: number;

/** What browser.Drawing is read from. */
interface Result {
  HTML: string;
  Thrown: string[];
  Dialog: boolean;
  Chance: string;
  Dated: boolean;
  Unfinished: boolean;
  Waiting: boolean;
}

const MOST_ERRORS = 5;

/** In real milliseconds: how long workers and storage get in all, and how long the browser may take over what nobody can count, such as compiling a module. */
const PATIENCE = 12_000;
const GRACE = 20;

const thrown = new Set<string>();
let dialog = false;
let unfinished = false;
let lastActivity = 0;
let timeIsUp: Promise<undefined> | undefined;

const loaded = new Promise((resolve) => {
  document.addEventListener("readystatechange", () => {
    if (document.readyState === "complete") resolve(undefined);
  });
});

/** Waits for workers, storage and their like, and reports whether they did anything since the last call. */
async function wasBusy(): Promise<boolean> {
  if (unfinished) return false;
  timeIsUp ??= pause(PATIENCE).then(() => undefined);
  const counts = await Promise.race([timeIsUp, Promise.all([whenDone(), whenWorkersDone()])]);
  unfinished = !counts;
  const before = lastActivity;
  if (counts) lastActivity = counts[0] + counts[1];
  return lastActivity !== before;
}

/** Reports whether the page gains or loses an element in the next moment. */
async function isGrowing(): Promise<boolean> {
  const elements = document.getElementsByTagName("*");
  const before = elements.length;
  await pause(GRACE);
  await whenIdle();
  return elements.length !== before;
}

/** Lets the page work. Once the network and the workers are quiet, time passes too, and when none is left to pass the page is done. */
async function step(quiet: boolean): Promise<Result | null> {
  await loaded;
  if (!quiet || (await wasBusy()) || (await runTimers()) || (await isGrowing()) || (await wasBusy()) || (await runTimers())) {
    await whenIdle();
    return null;
  }
  const chance = [...chances, ...(isRestless() ? [location.href] : [])].sort().join("\n");
  restoreTeX();
  const doctype = document.compatMode === "CSS1Compat" ? "<!DOCTYPE html>" : "";
  const HTML = doctype + document.documentElement.outerHTML;
  return { HTML, Thrown: [...thrown].slice(0, MOST_ERRORS), Dialog: dialog, Chance: chance, Dated: isDated, Unfinished: unfinished, Waiting: isWaiting() };
}

function dismissDialogs(): void {
  const answer = (value: unknown) => () => {
    dialog = true;
    return value;
  };
  Object.assign(window, { alert: answer(undefined), confirm: answer(false), prompt: answer(null), print: answer(undefined), open: () => null });
}

/** A page that catches an error may show an apology in place of its text, so those that it logs count too, and damaged data. */
function hearErrors(): void {
  addEventListener("error", (event) => thrown.add(event.message));
  addEventListener("unhandledrejection", (event) => thrown.add(String(event.reason)));
  console.error = (...parts: unknown[]) => void thrown.add(parts.filter((part) => typeof part === "string" || part instanceof Error).join(" "));
  Response.prototype.json = async function (this: Response): Promise<unknown> {
    const text = await this.text();
    try {
      return JSON.parse(text) as unknown;
    } catch (error) {
      thrown.add(`${this.url.replace(/.*\//, "")} is no JSON: ${String(error)}`);
      throw error;
    }
  };
}

/** What a page draws when it is scrolled to is part of it. */
class EverythingInView {
  constructor(private readonly tell: (entries: object[], observer: object) => void) {}
  observe(target: Element): void {
    const box = new DOMRect();
    const entry = { target, isIntersecting: true, intersectionRatio: 1, boundingClientRect: box, intersectionRect: box, rootBounds: box };
    setTimeout(() => this.tell([entry], this));
  }
  unobserve = () => undefined;
  disconnect = () => undefined;
  takeRecords = () => [];
}

standInForNetwork();
watchWorkers();

if (window === top) {
  sessionStorage.clear();
  takeOverClock(SECOND, PATIENT, NOW);
  countWork();
  standInForPictures();
  loadDice(SECOND);
  dismissDialogs();
  hearErrors();
  Object.defineProperty(HTMLScriptElement.prototype, "integrity", { set: () => undefined }); // a stand-in would fail it
  Object.assign(window, { IntersectionObserver: EverythingInView, cgDrawing: { step, ...standIns } });
}
