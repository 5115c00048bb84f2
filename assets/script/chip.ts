// Makes a block's chip, and finds it a place in the document. Where it is drawn is another matter.

import type { Block, Index } from "./data";
import { make } from "./dom";
import { FORMULA } from "./formulas";
import { commentURL, fragment, threadsURL } from "./links";

export interface Chip {
  index: Index;
  block: Block;
  element: Element;
  box: HTMLElement;
  comment: HTMLAnchorElement;
  notes: Element[];
}

/** A chip inside these would be invalid, hidden, or taken for part of a formula or a listing. */
const SEALED = `a,button,script,style,pre,code,svg,[aria-hidden],[class*=math i],${FORMULA}`;

/** NodeFilter.SHOW_TEXT, which the bundler can't shorten. */
const SHOW_TEXT = 4;

/** These may hold a chip, but not as a child. */
const STRICT = /^([oud]l|table|thead|tbody|tr)$/;

/**
 * The element that takes the chip as its last child, or nothing if the block can't hold one.
 * It is the one with the block's first words: among the block's own children, a chip would upset
 * the author's rules for :first-child, :last-child and neighbours.
 */
export function perch(block: Element, blocks: Map<Element, Block>): Element | undefined {
  if (block.matches("a,img,svg,svg *")) return undefined;
  const words = document.createTreeWalker(block, SHOW_TEXT);
  let first;
  do first = words.nextNode();
  while (first && !first.nodeValue?.trim());

  let best: Element | undefined;
  let element = first?.parentElement;
  const folded = !element?.checkVisibility(); // then the block itself may be too
  for (; element && element !== block; element = element.parentElement) {
    if (blocks.has(element) || element.matches(SEALED) || (folded && element.checkVisibility() !== block.checkVisibility())) best = undefined;
    else if (!STRICT.test(element.localName)) best ??= element;
  }
  return best ?? (STRICT.test(block.localName) ? undefined : block);
}

/** Whether a positioned descendant would slip out of a scrolling pane, and so lengthen the page behind it. */
export function slipsOut(element: Element | null, known: Map<Element, boolean>): boolean {
  if (!element) return false;
  if (!known.has(element)) {
    const { position, overflow } = getComputedStyle(element);
    known.set(element, position === "static" && (overflow !== "visible" || slipsOut(element.parentElement, known)));
  }
  return !!known.get(element);
}

// These open in a new tab, since the reader will want the text at hand.
const toGitHub = (text: string) => Object.assign(make("a", "", text), { target: "_blank" });

/** Copying a chip is much quicker than making one. */
const blank = make("span", "cg-chip", make("a", "", "#"), toGitHub("comment"), toGitHub("threads"));

/** `here` is the page's address, since a bare fragment would be resolved against <base>. */
export function makeChip(index: Index, block: Block, element: Element, here: string): Chip {
  // Every proof is called "Proof".
  const name = /proof|step/.test(block.kind) ? `${block.title}, ${block.key}` : block.title || block.key;
  const box = blank.cloneNode(true) as HTMLElement;
  const anchor = box.firstChild as HTMLAnchorElement;
  const comment = anchor.nextSibling as HTMLAnchorElement;
  const threads = comment.nextSibling as HTMLAnchorElement;
  const id = fragment(block);
  anchor.ariaLabel = `Link to ${name}`;
  comment.ariaLabel = `Comment on ${name} (collaborators only)`;
  threads.ariaLabel = `Threads on ${name} (collaborators only)`;
  anchor.href = here + id;
  comment.href = commentURL(index, block);
  threads.href = threadsURL(index, block);
  if (!id) anchor.remove();
  return { index, block, element, box, comment, notes: [] };
}
