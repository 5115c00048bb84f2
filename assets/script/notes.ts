// Puts each note under its block, and those that have lost theirs at the foot of the page.

import type { Block, Page } from "./data";
import { make, outermost } from "./dom";
import { HEADINGS } from "./extent";
import { fields, items, renderNote } from "./note";

function notesOf(page: Page, key: string): Record<string, unknown>[] {
  return items(fields(page.notes)[key]).filter((note) => typeof note.text === "string");
}

/** They go to the nearest place after the block, or after a section's heading, at which HTML allows a div. */
export function addNotes(page: Page, block: Block, element: Element): Element[] {
  const notes = notesOf(page, block.key)
    .filter((note) => note.stale !== "orphaned")
    .map((note) => renderNote(note, page, block));

  let spot = (block.kind === "section" ? element.querySelector(HEADINGS) : null) ?? element;
  for (let n = block.more ?? 0; n--; ) spot = spot.nextElementSibling ?? spot;
  spot = outermost(spot, `svg,p,summary,hgroup,${HEADINGS}`) ?? spot;
  if (spot.matches("tr,dl>div")) spot = spot.lastElementChild ?? spot;
  if (spot.matches("li,dt,dd,td,th")) spot.append(...notes);
  else spot.after(...notes);
  return notes;
}

export function addOrphans(page: Page, lastBlock: Element | undefined): Element | undefined {
  const { index } = page;
  const known = (key: string) => (!!index.dynamic && key.startsWith(index.scope + "/")) || index.blocks?.some((block) => block.key === key);
  const notes = Object.keys(fields(page.notes)).flatMap((key) =>
    notesOf(page, key)
      .filter((note) => note.page === index.page && (note.stale === "orphaned" || !known(key)))
      .map((note) => renderNote(note, page, key)),
  );
  if (!notes.length) return undefined;
  // The column of text. The body may also hold sidebars, or be wider than what is read.
  const column = lastBlock?.parentElement?.closest("main,[role=main],div:has(h1)") ?? document.querySelector("main");
  return (column ?? document.body).appendChild(make("div", "cg-orphans", ...notes));
}
