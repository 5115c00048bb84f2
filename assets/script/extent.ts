// What part of the page a block covers: its element, or for a heading all up to the next of its rank.

import { lineage } from "./dom";

export const HEADINGS = "h1,h2,h3,h4,h5,h6";

/** 1 to 6 for a heading, and 0 for anything else. */
export function rank(element: Element): number {
  return /^h[1-6]$/.test(element.localName) ? Number(element.localName[1]) : 0;
}

export function extent(element: Element): Range {
  const range = new Range();
  const own = rank(element);
  range.selectNode(element);
  if (own) {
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
    let below = rank(element) || 7;
    for (let before: Element | null = element; before && below > 1; before = before.previousElementSibling) {
      const other = rank(before);
      if (other && other < below) {
        below = other;
        yield before;
      }
    }
  }
}
