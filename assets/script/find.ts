// Finds the elements that an index describes. A block that can't be told for sure is left out.

import type { Block, Page } from "./data";
import { select } from "./dom";
import { partsOf, setExtents } from "./extent";
import { reader, surplus } from "./find-words";
import { addPanels } from "./panels";
import { firstThat } from "./search";
import { segments } from "./segments";

/** The characters of a block's text by which it is told whether it has been replaced. */
const REMEMBERED = 400;

/** An element that may be a block, and how many words it has too many. */
interface Match {
  element: Element;
  surplus: number;
}

/** `retry` is called when a file has arrived with which more may be found. */
export function findBlocks(page: Page, retry: () => void): Map<Element, Block> {
  const blocks = page.index.blocks ?? [];
  const byWords = searcher();
  const found = new Map<Element, Block>();
  const surpluses = new Map<Element, number>();
  let previous: Element | undefined = document.documentElement;
  for (const block of blocks) {
    if (block.kind === "page") {
      found.set(document.body, block);
      continue;
    }
    const match: Match | undefined = block.find ? byWords(block, block.find, previous) : byID(block);
    previous = match?.element;
    if (!match || match.surplus >= (surpluses.get(match.element) ?? Infinity)) continue;
    found.set(match.element, block);
    surpluses.set(match.element, match.surplus);
  }
  if (found.size < blocks.length) dropStrays(found, blocks);
  setExtents(found);
  if (addPanels(page, found, retry)) setExtents(found);
  return found;
}

/** The words of a proof, such as "Clear.", may fit under another statement too. So it counts only with its own. */
function dropStrays(found: Map<Element, Block>, all: Block[]): void {
  const absent = new Set(all.map((block) => block.key));
  for (const block of found.values()) absent.delete(block.key);
  for (const [element, block] of found) {
    if (block.find && absent.has(block.statement ?? "")) found.delete(element);
  }
}

function byID(block: Block): Match | undefined {
  const named = document.getElementById(block.id ?? "");
  const element = block.at ? named?.closest(block.at.sel) : named;
  return element && !wasReplaced(block, element) ? { element, surplus: -1 } : undefined;
}

/** What a block's element held when it was first found: a node, and the start of its text. */
const firstSeen = new WeakMap<Block, { node: Node | null; text: string }>();

/** The same nodes by their elements, whichever page's blocks those were. */
const firstNodes = new WeakMap<Element, Node | null>();

/**
 * Whether the page has put something else into a block's element. Typesetting and translating keep
 * the paragraphs, and drawing the same again keeps the words.
 */
function wasReplaced(block: Block, element: Element): boolean {
  const seen = firstSeen.get(block);
  if (!seen) {
    const node = element.querySelector("p") ?? element.firstElementChild ?? element.firstChild;
    // A site that changes its route may have yet to take the last page's text away.
    const isLeftOver = firstNodes.get(element) === node;
    if (!isLeftOver) firstSeen.set(block, { node, text: element.textContent.slice(0, REMEMBERED) });
    firstNodes.set(element, node);
    return false;
  }
  if (element.contains(seen.node)) return false;
  const text = element.textContent.slice(0, 3 * REMEMBERED); // Typesetting may have lengthened it.
  const words = segments(seen.text).flatMap((segment) => (typeof segment === "string" ? (segment.match(/\p{L}{3,}/gu) ?? []) : []));
  return words.filter((word) => !text.includes(word)).length > words.length / 4;
}

/** Returns a function that looks for a block where it stood, counting from the block before it, and then everywhere. */
function searcher(): (block: Block, find: NonNullable<Block["find"]>, previous: Element | undefined) => Match | undefined {
  const selected = new Map<string, Element[]>();
  const read = reader();
  return (block, { sel, words, n = 0, common }, previous) => {
    const candidates = selected.get(sel) ?? select(sel);
    selected.set(sel, candidates);
    const compare = (element: Element) => ({ element, surplus: surplus(partsOf(element, block).map(read), words) });

    const inPlace = previous && candidates[firstAfter(candidates, previous) + n];
    const expected = inPlace && compare(inPlace);
    const rivals = common || expected?.surplus === 0 ? [] : candidates.map(compare);
    const least = rivals.reduce((least, rival) => Math.min(least, rival.surplus), expected?.surplus ?? Infinity);
    if (least === Infinity) return undefined;
    if (least === expected?.surplus) return expected;
    const [only, second] = rivals.filter((rival) => rival.surplus === least);
    return second ? undefined : only;
  };
}

/** The position of the first of some elements, which are in order, that starts after another. */
function firstAfter(elements: Element[], other: Element): number {
  return firstThat(elements, (element) => !!(other.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING));
}
