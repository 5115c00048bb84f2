// Draws one note: who wrote it and when, whether it still applies, and its text.

import type { Block, Page } from "./data";
import { make } from "./dom";
import { fnv } from "./keys";
import { fromHTML, prose } from "./markup";

type Fields = Record<string, unknown>;

// notes.json is edited by hand. A value of the wrong type counts as missing.
export const fields = (value: unknown): Fields => (value && typeof value === "object" ? (value as Fields) : {});
export const items = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(fields) : []);
const text = (value: unknown): string => (typeof value === "string" ? value : "");

/** An orphan has only the key of the block that it was written for. */
export function renderNote(note: Fields, page: Page, block: Block | string): HTMLElement {
  const by = text(note.by);
  const maintainer = page.index.maintainer?.toLowerCase();
  const isAnswer = note.kind ? note.kind === "answer" : ["author", maintainer].includes(by.toLowerCase());
  const byline = [by, text(note.date).slice(0, 10)].filter(Boolean).join(" · ");
  const kind = make("span", "cg-kind", isAnswer ? "answer from the author" : "reader note · not checked by the author");
  const head = make("div", "cg-head", make("span", "", kind, byline && " · ", make("span", "cg-byline", ...prose(byline))));

  const source = text(note.text);
  const body = note.html_for === fnv(source) ? fromHTML(text(note.html)) : undefined;
  const element = make("div", "cg-note", head, make("div", "cg-text", ...(body ?? [make("div", "cg-plain", ...prose(source))])));
  element.role = "note";
  element.dataset.kind = isAnswer ? "answer" : "reader";

  const mark = (state: string, ...words: (Node | string)[]): void => {
    element.dataset.stale = state;
    head.append(" ", make("span", "cg-mark", ...words));
  };
  if (typeof block === "string") mark("orphaned", ...prose(`orphaned: written for ${block}, which is gone`));
  else if (hasChanged(note, page, block)) mark("changed", "written for an earlier version");
  else if (note.stale === "upstream") mark("upstream", "something this rests on has changed", ...citations(note, page));
  return element;
}

/** The build marks notes, but one may have been put on the branch by hand since. */
function hasChanged(note: Fields, page: Page, block: Block): boolean {
  if (note.stale === "changed") return true;
  if (text(note.hash)) return note.hash !== block.hash;
  return text(note.rev) !== "" && text(note.rev) < page.index.rev;
}

function citations(note: Fields, page: Page): (Node | string)[] {
  return items(note.because).flatMap(({ key, title, href }, i) => {
    const name = make("a", "", ...prose(text(title) || text(key)));
    return [i ? ", " : ": ", Object.assign(name, text(href) && { href: page.root + text(href) })];
  });
}
