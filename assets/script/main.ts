// comments.js gives each block of a page its chip and its notes. It talks to no server but its
// own, changes no text of the author's, and adds nothing until the page's index has arrived.

import { placeChips } from "./chip";
import { fetchJSON, loadPage, type Block, type Page } from "./data";
import { addStyles, on, OURS } from "./dom";
import { findBlocks } from "./find";
import { attach, layer } from "./layer";
import { placeNotes } from "./notes";
import { loadPart } from "./parts";
import { followLayout, observeAround, reflow } from "./reflow";
import { followReader } from "./reveal";
import { typesetNotes } from "./typeset";
import chipsCSS from "./style.css";
import diffCSS from "./diff.css";
import notesCSS from "./notes.css";

/** Milliseconds for which changes to the page are gathered before we catch up with them. */
const GATHER = 50;

/** Milliseconds between looks at a page that React has yet to take over. */
const RETRY = 150;

const observer = new MutationObserver((changes) => {
  if (changes.some(({ target }) => !layer.contains(target))) schedule();
});
let page: Page | undefined;
let blocks = new Map<Element, Block>();
let guide: typeof import("./part-arrive") | undefined;
let loadingGuide: Promise<unknown> | undefined;
let loadedFor: string | undefined;
let started = false;
let timer = 0;

function schedule(delay = GATHER): void {
  timer ||= setTimeout(update, delay);
}

/** Brings the page up to date. It runs after every change, since pages draw and redraw by script. */
function update(): void {
  clearTimeout(timer);
  timer = 0;
  if (location.pathname !== loadedFor) void load(location.pathname);
  if (!page || document.readyState === "loading") return;
  const current = page;
  blocks = findBlocks(current);
  if (!started) attempt(start);
  attempt(() => placeChips(current, blocks));
  attempt(attach);
  updateNotes(current);
}

function updateNotes(current: Page): void {
  attempt(arrive);
  attempt(() => {
    if ((current.notes ?? current.checks) && !placeNotes(current, blocks)) schedule(RETRY);
  });
  attempt(arrive);
  observer.takeRecords(); // our own changes
  observeAround([...blocks.keys()]);
  reflow();
}

/** One part that fails, in a browser or a page that we didn't foresee, leaves the others working. */
function attempt(step: () => void): void {
  try {
    step();
  } catch (error) {
    reportError(error);
  }
}

/** Runs at the start, and when the site has swapped in another page without a reload. */
async function load(path: string): Promise<void> {
  guide?.setOut();
  followLink();
  loadedFor = path;
  page = undefined;
  for (const element of document.querySelectorAll(OURS)) element.remove();
  const file = fetchJSON("notes.json");
  const loaded = await loadPage(path);
  if (loaded?.index.dynamic) loaded.addDrawn = (await loadPart("drawn"))?.addDrawn;
  if (!loaded || path !== loadedFor) return;
  page = loaded;
  update();

  // Notes would push a link's target away before the guide has seen where it is.
  [loaded.notes, loaded.checks] = await Promise.all([file, loaded.index.checks && fetchJSON("checks.json"), loadingGuide]);
  const blocksStand = started && page === loaded && !timer;
  if (blocksStand) updateNotes(loaded);
  else update();
}

/** Fetches the part that leads to a place on the page, once the address names one. */
function followLink(): void {
  if (location.hash) loadingGuide ??= loadPart("arrive").then((part) => (guide = part));
}

function arrive(): void {
  guide?.arrive();
}

function start(): void {
  started = true;
  addStyles(chipsCSS + notesCSS + diffCSS);
  on("load", () => page && typesetNotes(page)); // it may be the renderer that has loaded
  followReader();
  followLayout(arrive);
}

// A page can have the line twice: in its template, and in its text.
const running = "cgRunning";
if (!(running in window)) {
  Object.assign(window, { [running]: true });
  observer.observe(document, { childList: true, subtree: true, attributeFilter: ["id"] });
  on("DOMContentLoaded", () => schedule());
  addEventListener("hashchange", followLink);
  update();
}
