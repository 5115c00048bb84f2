// comments.js gives each block of a page its chip and its notes. It talks to no server but its
// own, changes no node of the author's, and adds nothing until the page's index has arrived.

import { loadPage, type Page } from "./data";
import { clear, place } from "./place";
import { followReader } from "./reveal";
import css from "./style.css";
import { typesetNotes } from "./typeset";

/** Milliseconds for which changes to the page are gathered before we catch up with them. */
const GATHER = 50;

const observer = new MutationObserver(schedule);
let page: Page | undefined;
let loadedFor: string | undefined;
let started = false;
let timer = 0;

function watch(): void {
  observer.observe(document, { childList: true, subtree: true, attributeFilter: ["id"] });
}

function schedule(): void {
  timer ||= setTimeout(() => void update(), GATHER);
}

/** Brings the page up to date. It runs after every change, since pages draw and redraw by script. */
async function update(): Promise<void> {
  const path = location.pathname;
  if (path !== loadedFor) {
    // The first time, or the site has swapped in another page without a reload.
    loadedFor = path;
    page = undefined;
    clear();
    const loaded = await loadPage(path);
    if (path === loadedFor) page = loaded;
  }
  clearTimeout(timer);
  timer = 0;
  if (!page || document.readyState === "loading") return;
  if (!started) start();
  observer.disconnect(); // for our own changes
  place(page);
  watch();
  typesetNotes();
}

function start(): void {
  started = true;
  // A Content-Security-Policy can forbid a style element, but not a constructed sheet.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  followReader();
}

// A page can have the line twice: in its template, and in its text.
const running = "cgRunning";
if (!(running in window)) {
  Object.assign(window, { [running]: true });
  watch();
  document.addEventListener("DOMContentLoaded", schedule);
  document.addEventListener("load", typesetNotes, true); // it may be the renderer that has loaded
  void update();
}
