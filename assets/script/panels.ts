// Finds the statements of the site that a page's script puts on the screen, as in the panel of a graph.
// statements.json knows each by its letters. It is fetched only for a page that may have one.

import { fetchJSON, homeKey, isSetOff, type Block, type Index, type Page } from "./data";
import { lineage, OURS, rangeAround } from "./dom";
import { ADDED, holding, partsOf, rank } from "./extent";
import { fnv } from "./fnv";
import { lettersOf, pieceAt, readLetters, shownFor, type Piece } from "./letters";
import { hasStateFragment, ownQuery } from "./links";
import { fetchIndex } from "./load";
import { paragraphOf, proseLength } from "./paragraph";

/** A statement is looked up by the hash of so many of its first letters. One that has fewer is not listed. */
const HEAD = 20;

/** The most letters that a title has. */
const TITLE = 120;

/** How many letters a statement has, their hash, and where it is at home. */
interface Entry {
  length: number;
  hash: string;
  page: string;
  key: string;
  href: string;
}

let mayHavePanels = false;
let statements: Record<string, Entry[]> | undefined;

/** The indexes of the statements' pages. One that is on its way, or can't be had, is undefined. */
const indexes = new Map<string, Index | undefined>();
let pending = 0;

/** Whether a statement may yet be found, when a file has arrived. */
export const isSearching = (): boolean => pending > 0;

/** Takes note if the page's script has added prose. A renderer adds only formulas. */
export function watchForPanels(changes: MutationRecord[]): void {
  if (mayHavePanels || document.readyState === "loading") return;
  const added = changes.flatMap(({ target, addedNodes }) => (target.childNodes.length > 1 ? [...addedNodes] : [target]));
  mayHavePanels = added.some((node) => {
    const isTheirs = node instanceof Element && !node.closest(`head,${OURS}`);
    return isTheirs && proseLength(node) >= HEAD;
  });
}

/**
 * A graph may have its pop-ups ready and hidden, so that a click adds no text. On a page with no statement of its
 * own, a click is reason enough to look. Returns whether it is the first reason.
 */
export function expectPanels({ index }: Page): boolean {
  if (mayHavePanels || index.blocks?.some(isSetOff)) return false;
  mayHavePanels = true;
  return true;
}

/** Keeps a file when it has come, or has failed to. Looking costs time, so `retry` waits for the last of them. */
function request<T>(file: Promise<T>, keep: (content: T) => void, retry: () => void): void {
  pending++;
  void file.then((content) => {
    keep(content);
    pending--;
    if (!pending) retry();
  });
}

/**
 * Adds the statements in panels to the blocks that the index has led to, and says whether it has looked
 * for any. `retry` is called when more is known.
 */
export function addPanels(page: Page, found: Map<Element, Block>, retry: () => void): boolean {
  if (!statements && (mayHavePanels || page.index.drawn || ownQuery() || hasStateFragment())) {
    statements = {};
    request(fetchJSON<typeof statements>("statements.json"), (file) => (statements = file ?? {}), retry);
    return false;
  }
  if (!statements) return false;
  const all = readLetters(rangeAround(document.body));
  const lineEnds = new Set([all.letters.length, ...all.pieces.map((piece) => piece.lineStart)]);
  let done = 0;
  for (const start of all.pieces.flatMap(startsIn)) {
    const entry = start < done ? undefined : entryAt(all.letters, start, lineEnds);
    if (!entry) continue;
    done = start + entry.length;
    const first = pieceAt(all, start);
    const last = pieceAt(all, done - 1);
    if (first && last) add(page, found, entry, [shownFor(first.node), shownFor(last.node)], retry);
  }
  return true;
}

/** Where in a piece a statement may start: at the start of a line, or after its title. */
function startsIn({ node, text, start, lineStart }: Piece): number[] {
  if (start - lineStart > TITLE) return [];
  const stops = node instanceof Text ? [...text.slice(0, TITLE).matchAll(/[.:)\u2013\u2014]/g)] : [];
  return [start, ...stops.map(({ index }) => start + lettersOf(text.slice(0, index)).length)];
}

/** The longest statement that starts at a position and ends with a line. */
function entryAt(letters: string, start: number, lineEnds: Set<number>): Entry | undefined {
  const entries = statements?.[fnv(letters.slice(start, start + HEAD)).slice(-8)] ?? [];
  return entries.find(({ length, hash }) => lineEnds.has(start + length) && fnv(letters.slice(start, start + length)) === hash);
}

/** The siblings that hold all from one node to another, with the heading above them, or the box that holds just those. */
function elementsOf(firstNode: Node, lastNode: Node): Element[] {
  const first = lineage(paragraphOf(firstNode));
  const last = lineage(paragraphOf(lastNode));
  const common = first.find((element) => last.includes(element));
  if (!common) return [];
  const siblings = childrenOf(common);
  const from = siblings.findIndex((element) => first.includes(element));
  const to = siblings.findIndex((element) => last.includes(element));
  const elements = from >= 0 && to >= 0 ? siblings.slice(from, to + 1) : [common];
  const above = elements[0]?.previousElementSibling;
  if (above && rank(above)) elements.unshift(above);
  const box = elements[0]?.parentElement;
  return box && childrenOf(box).length === elements.length && hasRoomBelow(box) ? [box] : elements;
}

function childrenOf(element: Element): Element[] {
  return [...element.children].filter((child) => !child.matches(ADDED));
}

/** Whether a note after an element would stand below it. That is not so for the panel itself, which floats or is a column. */
function hasRoomBelow(element: Element): boolean {
  const { position, float } = getComputedStyle(element);
  const parent = element.parentElement;
  return !!parent && element !== document.body && position === "static" && float === "none" && getComputedStyle(parent).display === "block";
}

function add(page: Page, found: Map<Element, Block>, { length, page: path, key, href }: Entry, [firstNode, lastNode]: [Node, Node], retry: () => void): void {
  const around = holding(lastNode).flatMap((element) => {
    const block = found.get(element);
    return block && isSetOff(block) ? { element, block } : [];
  });
  if (around.some(({ block }) => homeKey(block) === key)) return;
  const elements = elementsOf(firstNode, lastNode);
  const [first] = elements;
  if (!first || first === document.body) return;

  // The text shows that an element which holds little else is no longer the block that the index took it for.
  for (const { element, block } of around) {
    const size = partsOf(element, block).reduce((sum, part) => sum + readLetters(rangeAround(part)).letters.length, 0);
    if (size <= length + TITLE) found.delete(element);
  }
  if (!indexes.has(path)) {
    indexes.set(path, undefined);
    request(fetchIndex(path), (index) => indexes.set(path, index), retry);
  }
  const index = indexes.get(path);
  const home = index?.blocks?.find((block) => block.key === key);
  if (!index || !home) return;
  page.index.aliases = { ...index.aliases, ...page.index.aliases };
  const asCopy = { same_as: key, home: { href, rev: index.rev, hash: home.hash, label: home.label } };
  found.set(first, { ...home, ...asCopy, id: undefined, anchor: undefined, more: elements.length - 1, inPanel: true });
}
