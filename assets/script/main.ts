// comments.js gives each block of a page its chip and its notes. It talks to no server but its
// own, changes no text of the author's, and adds nothing until the page's index has arrived.

import { arrive, followLinks, setOut } from "./arrive";
import { placeChips } from "./chip";
import { fetchJSON, type Block, type Page } from "./data";
import { addStyles, on, OURS } from "./dom";
import { findBlocks } from "./find";
import { followKeys } from "./keyboard";
import { attach, layer } from "./layer";
import { loadPage, routeOf } from "./load";
import { placeNotes } from "./notes";
import { expectPanels, watchForPanels } from "./panels";
import { followLayout, observeAround, reflow } from "./reflow";
import { followReader } from "./reveal";
import { typesetNotes } from "./typeset";
import chipsCSS from "./chips.css";
import diffCSS from "./diff.css";
import notesCSS from "./notes.css";

/** Milliseconds for which changes to the page are gathered before we catch up with them. */
const GATHER = 50;

/** Milliseconds between looks at a page that React has yet to take over. */
const RETRY = 150;

const observer = new MutationObserver((changes) => {
  const theirs = changes.filter(({ target }) => !layer.contains(target));
  watchForPanels(theirs);
  if (theirs.length) schedule();
});
let page: Page | undefined;
let blocks = new Map<Element, Block>();
let loadedPath: string | undefined;
let loads = 0;
let started = false;
let timer = 0;

function schedule(delay = GATHER): void {
  timer ||= setTimeout(update, delay);
}

/** Brings the page up to date. It runs after every change, since pages draw and redraw by script. */
function update(): void {
  clearTimeout(timer);
  timer = 0;
  if (location.pathname !== loadedPath || (page && routeOf(page.routes) !== page.route)) void load();
  if (!page || document.readyState === "loading") return;
  const current = page;
  blocks = findBlocks(current, update);
  if (!started) attempt(start);
  attempt(() => placeChips(current, blocks));
  attempt(attach);
  updateNotes(current);
}

function updateNotes(current: Page): void {
  // Notes would push a link's target away, so it is looked at before them and put back after.
  attempt(() => arrive(current));
  attempt(() => {
    if ((current.notes ?? current.checks) && !placeNotes(current, blocks)) schedule(RETRY);
  });
  attempt(() => arrive(current));
  observer.takeRecords(); // These are our own changes.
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
async function load(): Promise<void> {
  if (loadedPath !== undefined && loadedPath !== location.pathname) setOut();
  const thisLoad = ++loads;
  loadedPath = location.pathname;
  page = undefined;
  for (const element of document.querySelectorAll(OURS)) element.remove();
  const notes = fetchJSON("notes.json");
  const loaded = await loadPage(loadedPath);
  if (!loaded || thisLoad !== loads) return;
  page = loaded;
  update();

  [loaded.notes, loaded.checks] = await Promise.all([notes, loaded.index.checks && fetchJSON("checks.json")]);
  const blocksAreCurrent = started && page === loaded && !timer;
  if (blocksAreCurrent) updateNotes(loaded);
  else update();
}

function start(): void {
  started = true;
  addStyles(chipsCSS + notesCSS + diffCSS);
  on("load", () => page && typesetNotes(page)); // It may be the renderer that has loaded.
  on("click", () => {
    if (page && expectPanels(page)) schedule();
  });
  followReader();
  followKeys();
  followLayout(() => page && arrive(page));
}

// A page can have the line twice: in its template, and in its text.
const running = "cgRunning";
if (!(running in window)) {
  Object.assign(window, { [running]: true });
  observer.observe(document, { childList: true, subtree: true, characterData: true, attributeFilter: ["id"] });
  on("DOMContentLoaded", () => schedule());
  addEventListener("popstate", () => schedule());
  followLinks(update);
  update();
}
