// Finds the elements that an index describes.

import type { Block, Index } from "./data";
import { lineage, select } from "./dom";
import { HEADINGS, rank } from "./extent";
import { keyOf, labelOf } from "./keys";

export function findBlocks(index: Index): Map<Element, Block> {
  const cache = new Map<string, Element[]>();
  const locate = ({ id = "", at }: Block): Element | null | undefined => {
    if (!at) return document.getElementById(id);
    if (id && !at.after) return document.getElementById(id)?.closest(at.sel);
    const matches = cache.get(at.sel) ?? select(at.sel);
    cache.set(at.sel, matches);
    if (!at.after) return matches[at.n ?? 0];
    const start = document.getElementById(at.after);
    return start && matches[firstAfter(start, matches) + (at.n ?? 0)];
  };

  const found = new Map<Element, Block>();
  for (const block of index.blocks ?? []) {
    const element = locate(block);
    if (element) found.set(element, block);
  }
  if (index.dynamic) addDrawn(index, found);
  return found;
}

/** Bisects elements in document order for the first that starts after another. */
function firstAfter(start: Element, elements: Element[]): number {
  let [low, high] = [0, elements.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (start.compareDocumentPosition(elements[middle] ?? start) & Node.DOCUMENT_POSITION_FOLLOWING) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Adds the blocks that the page's own script has drawn. */
function addDrawn(index: Index, found: Map<Element, Block>): void {
  const passed = new Set([...select("nav,[role=navigation]"), ...select(index.ignore)]);
  const taken = new Set([...found.values()].map((block) => block.id));
  for (const element of [...select(HEADINGS), ...select(index.select)]) {
    const { id } = element;
    if (!id || taken.has(id) || found.has(element) || lineage(element).some((e) => passed.has(e))) continue;
    taken.add(id);
    const key = keyOf(index.scope, id);
    const title = (element.querySelector(HEADINGS) ?? element).textContent.trim().slice(0, 80);
    found.set(element, { key, id, kind: rank(element) ? "section" : "block", title, hash: index.hash, label: labelOf(key) });
  }
}
