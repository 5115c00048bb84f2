// What part of the page a block covers: its element and those that go on from it. A heading that
// has none of those covers all up to the next of its rank.

import type { Block } from "./data";
import { lineage, OURS, rangeAround } from "./dom";

export const HEADINGS = "h1,h2,h3,h4,h5,h6";

/** What scripts put between the author's elements. */
export const ADDED = OURS + ",[class^=MathJax],[class^=mjx-],[class=MJXc-display],script[id^=MathJax-]";

/** For the blocks last found: the last element of each, and for each later element the first. */
let lasts = new Map<Element, Element>();
let firsts = new Map<Element, Element[]>();

/** 1 to 6 for a heading, and 0 for anything else. */
export function rank(element: Element): number {
  return /^h[1-6]$/.test(element.localName) ? Number(element.localName[1]) : 0;
}

/** A block's elements, given its first. */
export function partsOf(element: Element, { more = 0 }: Block): Element[] {
  const parts = [element];
  for (let next = element.nextElementSibling; next && parts.length <= more; next = next.nextElementSibling) {
    if (!next.matches(ADDED)) parts.push(next);
  }
  return parts;
}

export function lastOf(element: Element, block: Block): Element {
  return partsOf(element, block).pop() ?? element;
}

export function setExtents(found: Map<Element, Block>): void {
  lasts = new Map();
  firsts = new Map();
  found.forEach((block, first) => {
    if (!block.more) return;
    for (const part of partsOf(first, block).slice(1)) {
      lasts.set(first, part);
      firsts.set(part, [first, ...(firsts.get(part) ?? [])]);
    }
  });
}

export function extent(element: Element): Range {
  const range = rangeAround(element);
  const own = rank(element);
  range.setEndAfter(lasts.get(element) ?? element);
  if (own && !lasts.has(element)) {
    let next = element.nextElementSibling;
    while (next && (rank(next) || 7) > own) next = next.nextElementSibling;
    if (next) range.setEndBefore(next);
    else range.setEndAfter(element.parentNode?.lastChild ?? element);
  }
  return range;
}

/** The elements whose extent covers a node, innermost first. */
export function* covering(node: Node): Generator<Element> {
  for (const element of lineage(node)) {
    yield element;
    yield* firsts.get(element) ?? [];
    let below = rank(element) || 7;
    for (let before: Element | null = element; before && below > 1; before = before.previousElementSibling) {
      const other = rank(before);
      if (other && other < below) {
        below = other;
        if (!lasts.has(before)) yield before;
      }
    }
  }
}
