// Makes a block's chip, and finds it a place in the document. Where it is drawn is another matter.

import type { Block, Index } from "./data";
import { lineage, make } from "./dom";
import { FORMULA } from "./formulas";
import { commentURL, fragment, threadsURL } from "./links";

export interface Chip {
  index: Index;
  block: Block;
  element: Element;
  box: HTMLElement;
  comment: { href: string };
}

/** A chip inside these would be invalid, hidden, or taken for part of a formula or a listing. */
const SEALED = `a,button,script,style,pre,code,svg,[aria-hidden],[class*=math i],${FORMULA}`;

/** These may hold a chip, but not as a child. */
const STRICT = "ol,ul,dl,table,thead,tbody,tr";

/**
 * The element that takes the chip as its last child, or nothing if the block can't hold one.
 * It is the one with the block's first words: among the block's own children, a chip would upset
 * the author's rules for :first-child, :last-child and neighbours.
 */
export function perch(block: Element, blocks: Map<Element, Block>): Element | undefined {
  if (!(block instanceof HTMLElement) || block.matches("a,img")) return undefined;
  const words = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  while (words.nextNode() && !words.currentNode.nodeValue?.trim());

  const around = lineage(words.currentNode);
  let best: Element | undefined = block.matches(STRICT) ? undefined : block;
  for (const element of around.slice(0, around.indexOf(block)).reverse()) {
    if (blocks.has(element) || element.matches(SEALED) || (isHidden(element) && !isHidden(block))) break;
    if (!element.matches(STRICT)) best = element;
  }
  return best;
}

/** Text for screen readers alone is one pixel wide. */
function isHidden(element: Element): boolean {
  return (element as HTMLElement).offsetWidth < 2;
}

/** Whether a positioned child would slip out of a scrolling pane, and so lengthen the page behind it. */
export function slipsOut(block: Element): boolean {
  for (const element of lineage(block)) {
    const { position, overflow } = getComputedStyle(element);
    if (position !== "static") break;
    if (overflow !== "visible") return true;
  }
  return false;
}

export function makeChip(index: Index, block: Block, element: Element): Chip {
  const name = block.title || block.key;
  const box = make("span", "cg-chip");
  const link = (text: string, href: string, label: string, target: string) =>
    box.appendChild(Object.assign(make("a", "", text), { href, target, title: label, ariaLabel: label }));

  // In full, since a bare fragment would be resolved against <base>.
  if (fragment(block)) link("#", location.href.replace(/#.*/, "") + fragment(block), `Link to ${name}`, "_self");
  // In a new tab, since the reader will want the text at hand.
  const comment = link("comment", commentURL(index, block), `Comment on ${name} (collaborators only)`, "_blank");
  link("threads", threadsURL(index, block), `Threads on ${name} (collaborators only)`, "_blank");
  box.role = "group";
  box.ariaLabel = name;
  return { index, block, element, box, comment };
}
