// Keeps what we have added in step with the blocks that are on the page.

import { makeChip, perch, slipsOut, type Chip } from "./chip";
import type { Page } from "./data";
import { outermost, sweep } from "./dom";
import { findBlocks } from "./find";
import { addNotes, addOrphans } from "./notes";

/** The chips on the page, each with its block's notes, by the block's element. */
export const chips = new Map<Element, Chip & { notes: Element[] }>();

let orphans: Element | undefined;

/** Takes away what was added for another page. */
export function clear(): void {
  for (const element of chips.keys()) remove(element);
  orphans?.remove();
}

function remove(element: Element): void {
  const chip = chips.get(element);
  for (const added of chip ? [chip.box, ...chip.notes] : []) added.remove();
  chips.delete(element);
}

export function place(page: Page): void {
  sweep();
  const blocks = findBlocks(page.index);
  for (const [element, chip] of chips) {
    if (blocks.get(element)?.key !== chip.block.key || ![chip.box, ...chip.notes].every((added) => added.isConnected)) remove(element);
  }

  // Everything is read before anything is written, so that the page is laid out at most once.
  const fresh = [...blocks]
    .filter(([element]) => !chips.has(element))
    .map(([element, block]) => [element, block, perch(element, blocks), slipsOut(element)] as const);
  for (const [element, block, parent, parked] of fresh) {
    const chip = makeChip(page.index, block, element);
    if (parked) chip.box.classList.add("cg-parked");
    if (parent) parent.append(chip.box);
    else (outermost(element, "svg") ?? element).after(chip.box);
    chips.set(element, { ...chip, notes: addNotes(page, block, element) });
  }
  if (!orphans?.isConnected) orphans = addOrphans(page, [...blocks.keys()].pop());
}
