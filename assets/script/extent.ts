// What part of the page a block covers: its element and those that go on from it. A heading that
// has none of those covers all up to the next of its rank.

import type { Block } from "./data";
import { lineage, OURS, rangeAround } from "./dom";
import { wasTypesetBeforehand } from "./formulas";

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

/** A block's elements up to its proof, given its first. */
export function partsOf(element: Element, { more = 0 }: Pick<Block, "more">): Element[] {
  const parts = [element];
  for (let next = element.nextElementSibling; next && parts.length <= more; next = next.nextElementSibling) {
    if (!next.matches(ADDED) || wasTypesetBeforehand(next)) parts.push(next);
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
    for (const part of partsOf(first, { more: block.all ?? block.more ?? 0 }).slice(1)) {
      lasts.set(first, part);
      firsts.set(part, [first, ...(firsts.get(part) ?? [])]);
    }
  });
}

/** The heading that an element is, or is a wrapper for: the text of its section then comes after the wrapper. */
function headingOf(element: Element): Element | undefined {
  if (rank(element)) return element;
  if (element.matches("header,hgroup")) return element.querySelector(HEADINGS) ?? undefined;
  if (!element.matches("div,section")) return undefined;
  for (let last = element.lastChild; last; last = last.previousSibling) {
    if (last instanceof Text && last.data.trim()) return undefined;
    // A theme may put a link beside a heading.
    if (last instanceof Element && last.firstChild && !last.matches(ADDED + ",a,span")) return headingOf(last);
  }
  return undefined;
}

/** The rank of the heading that an element is or wraps, and 7 if there is none. */
function levelOf(element: Element): number {
  const heading = headingOf(element);
  return heading ? rank(heading) : 7;
}

export function extent(element: Element): Range {
  const range = rangeAround(element);
  range.setEndAfter(lasts.get(element) ?? element);
  const wrapper = rank(element) ? lineage(element).filter((around) => headingOf(around) === element).pop() : undefined;
  if (!wrapper || lasts.has(wrapper)) return range;
  let next = wrapper.nextElementSibling;
  while (next && levelOf(next) > rank(element)) next = next.nextElementSibling;
  if (next) range.setEndBefore(next);
  else range.setEndAfter(wrapper.parentNode?.lastChild ?? wrapper);
  return range;
}

/** The elements that are or hold a node, and the first of each block that has one of them as a later part. */
export function holding(node: Node): Element[] {
  return lineage(node).flatMap((element) => [element, ...(firsts.get(element) ?? [])]);
}

/** The elements whose extent covers a node, innermost first. */
export function* covering(node: Node): Generator<Element> {
  for (const element of lineage(node)) {
    yield element;
    yield* firsts.get(element) ?? [];
    let below = levelOf(element);
    for (let before = element.previousElementSibling; before && below > 1; before = before.previousElementSibling) {
      const heading = headingOf(before);
      if (!heading || rank(heading) >= below) continue;
      below = rank(heading);
      if (!lasts.has(before)) yield heading;
    }
  }
}
