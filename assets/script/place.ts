// Keeps what we have added in step with the blocks that are on the page.

import { makeChip, perch, slipsOut, type Chip } from "./chip";
import type { Page } from "./data";
import { OURS, outermost } from "./dom";
import { findBlocks } from "./find";
import { fields } from "./note";
import { addNotes, addOrphans } from "./notes";

/** The chips on the page, by their block's element. */
export const chips = new Map<Element, Chip>();

let orphans: Element | undefined;

/** Takes away what was added for another page. */
export function clear(): void {
  chips.clear();
  for (const element of document.querySelectorAll(OURS)) element.remove();
}

export function place(page: Page): void {
  const blocks = findBlocks(page.index);
  const ours = new Set(orphans ? [orphans, ...orphans.children] : []);
  for (const [element, { block, box, notes }] of chips) {
    const added = [box, ...notes];
    if (blocks.get(element)?.key === block.key && added.every((e) => e.isConnected)) added.forEach((e) => ours.add(e));
    else chips.delete(element);
  }
  // This also takes the lifeless copies that a page makes when it clones or rewrites a block.
  for (const element of document.querySelectorAll(OURS)) {
    if (!ours.has(element)) element.remove();
  }

  // Each pass only reads or only writes, so that the page is laid out at most once.
  const known = new Map<Element, boolean>();
  const here = document.URL.replace(/#.*/, "");
  const fresh = [...blocks]
    .filter(([element]) => !chips.has(element))
    .map(([element, block]) => {
      const chip = makeChip(page.index, block, element, here);
      const parent = perch(element, blocks);
      const last = parent?.lastElementChild;
      if (slipsOut(element.parentElement, known)) chip.box.classList.add("cg-parked");
      return { chip, parent, last, before: ending(last) };
    });
  for (const { chip, parent } of fresh) {
    if (parent) parent.append(chip.box);
    else (outermost(chip.element, "svg") ?? chip.element).after(chip.box);
  }
  // If the author's style minds that something else is now the last child, the chip goes first.
  for (const { chip, parent } of fresh.filter(({ last, before }) => ending(last) !== before)) parent?.prepend(chip.box);
  for (const { chip } of fresh) {
    if (chip.block.key in fields(page.notes)) chip.notes = addNotes(page, chip.block, chip.element);
    chips.set(chip.element, chip);
  }
  if (!orphans?.isConnected) orphans = addOrphans(page, [...blocks.keys()].pop());
}

/** What style sheets give a last child: a margin, or the mark that ends a proof. */
function ending(last: Element | null | undefined): string {
  return last ? getComputedStyle(last).marginBottom + getComputedStyle(last, "::after").content : "";
}
