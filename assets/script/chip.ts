// Makes a chip for each block, and keeps the chips in step with the page.

import { isSetOff, nameOf, type Block, type Page } from "./data";
import { closest, lineage, make, part, select, withAttributes } from "./dom";
import { covering } from "./extent";
import { layer } from "./layer";
import { commentURL, linksTo, threadsURL } from "./links";
import { subjects } from "./notes";
import { isInMenu } from "./paragraph";

export interface Chip {
  page: Page;
  block: Block;
  /** The block's element. */
  element: Element;
  /** The paragraph, display or note that the chip is offered for, if not for the whole block. */
  passage?: Element | undefined;
  box: HTMLElement;
  anchor: HTMLAnchorElement;
  comment: HTMLAnchorElement;
}

/** The chips on the page, by their block's element. */
export const chips = new Map<Element, Chip>();

/** The chips by their own elements: the box and the sign. */
const owners = new WeakMap<Element, Chip>();

export function placeChips(page: Page, blocks: Map<Element, Block>): void {
  for (const [element, chip] of chips) {
    if (chip.page === page && blocks.get(element)?.key === chip.block.key) continue;
    chips.delete(element);
    chip.box.remove();
  }
  let last: Element | undefined;
  for (const [element, block] of blocks) {
    let chip = chips.get(element);
    if (!chip) {
      chip = makeChip(page, block, element);
      chips.set(element, chip);
      owners.set(chip.box, chip);
      // A late chip goes in after the one before it, since Tab takes them in the page's order.
      if (last) last.after(chip.box);
      else layer.prepend(chip.box);
    }
    last = chip.box;
  }
}

/** GitHub opens in a new tab, since the reader will want the text at hand. */
const toGitHub = (text: string) => withAttributes(make("a", "", text), { target: "_blank" });

/** Each chip is a copy of this one, which is much quicker than putting it together. */
const blank = part("cg-chip", make("a", "", "#"), toGitHub("comment"), toGitHub("threads"));

function fillIn(link: Element | null, href: string, label: string): HTMLAnchorElement {
  link?.setAttribute("href", href);
  link?.setAttribute("aria-label", label);
  return link as HTMLAnchorElement;
}

function makeChip(page: Page, block: Block, element: Element): Chip {
  const name = nameOf(block);
  const { own, address } = linksTo(page, block);
  const box = blank.cloneNode(true) as HTMLElement;
  const anchor = fillIn(box.firstElementChild, own, `Link to ${name}`);
  const comment = fillIn(anchor.nextElementSibling, commentURL(page, block, address), `Comment on ${name} (collaborators only)`);
  fillIn(comment.nextElementSibling, threadsURL(page, block), `Threads on ${name} (collaborators only)`);
  box.setAttribute("data-key", block.key);
  box.ariaDetailsElements = [element];
  return { page, block, element, box, anchor, comment };
}

export function makeSign(chip: Chip): HTMLElement {
  const sign = part("cg-sign");
  owners.set(sign, chip);
  return sign;
}

/** The chip that a node is a part or the sign of. */
export function ownerOf(target: EventTarget | null): Chip | undefined {
  const own = target instanceof Element && target.closest(".cg-chip,.cg-sign");
  return own ? owners.get(own) : undefined;
}

/** The chips of the blocks that cover a node, innermost first. A note has that of its own block, and a menu none. */
export function chipsAround(target: EventTarget | null): Chip[] {
  if (!(target instanceof Node) || layer.contains(target)) return [];
  const note = closest(target, ".cg-note");
  const elements = note ? [subjects.get(note) ?? document.body] : [...covering(target)];
  const around = elements.flatMap((element) => chips.get(element) ?? []);
  const isIgnored = () => select(around[0]?.page.index.ignore).some((element) => element.contains(target));
  return around.length && !note && (isInMenu(target) || isIgnored()) ? around.filter(({ block }) => isSetOff(block)) : around;
}

/** What a chip stands at. */
export function placeOf(chip: Chip): Element {
  return chip.passage ?? chip.element;
}

/** The element whose edges are the margins for a chip: a step shares those of its proof. */
export function frameOf(place: Element): Element {
  const frame = lineage(place).filter((element) => isSetOff(chips.get(element)?.block)).pop() ?? place;
  return lineage(frame).find((element) => !/^(inline|contents|table-)/.test(getComputedStyle(element).display)) ?? frame;
}
