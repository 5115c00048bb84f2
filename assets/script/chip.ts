// Makes a chip for each block, and keeps the chips in step with the page.

import { isStatement, type Block, type Page } from "./data";
import { lineage, make, part, withAttributes } from "./dom";
import { covering } from "./extent";
import { layer } from "./layer";
import { commentURL, fragment, here, threadsURL } from "./links";

export interface Chip {
  page: Page;
  block: Block;
  name: string;
  /** The block's element. */
  element: Element;
  box: HTMLElement;
  comment: HTMLAnchorElement;
  /** Where the comment link leads when nothing is selected. */
  form: string;
}

/** The chips on the page, by their block's element. */
export const chips = new Map<Element, Chip>();

/** The chips by their own elements: the box and the sign. */
const owners = new WeakMap<Element, Chip>();

/** Links are most of what the script costs. With more blocks than this, a chip has only "comment" until it is shown. */
const MANY = 200;

export function placeChips(page: Page, blocks: Map<Element, Block>): void {
  for (const [element, chip] of chips) {
    if (chip.page === page && blocks.get(element)?.key === chip.block.key) continue;
    chips.delete(element);
    chip.box.remove();
  }
  const titles = new Map<string | undefined, string>();
  page.index.blocks?.forEach((block) => titles.set(block.key, block.title));
  let last: Element | undefined;
  // A late chip goes in after the one before it: Tab takes them in the page's order.
  blocks.forEach((block, element) => {
    let chip = chips.get(element);
    if (!chip) {
      chip = makeChip(page, block, element, nameOf(block, titles.get(block.statement)));
      if (blocks.size <= MANY) complete(chip);
      chips.set(element, chip);
      owners.set(chip.box, chip);
      if (last) last.after(chip.box);
      else layer.prepend(chip.box);
    }
    last = chip.box;
  });
}

/** Every proof is called "Proof", so it is named after its statement. */
function nameOf({ title, kind }: Block, statement: string | undefined): string {
  const name = title || kind;
  if (!statement || name.includes(statement)) return name;
  return /^(proof|solution)\W*$/i.test(name) ? `${name.replace(/\W+$/, "")} of ${statement}` : `${name}, ${statement}`;
}

// These open in a new tab, since the reader will want the text at hand.
const toGitHub = (text: string) => withAttributes(make("a", "", text), { target: "_blank" });

/** Copying an element is much quicker than making one. */
const blank = { chip: part("cg-chip", toGitHub("comment")), anchor: make("a", "", "#"), threads: toGitHub("threads") };

function link(a: Node | null, href: string, label: string): HTMLAnchorElement {
  const element = a as HTMLAnchorElement;
  element.href = href;
  element.setAttribute("aria-label", label);
  return element;
}

function makeChip(page: Page, block: Block, element: Element, name: string): Chip {
  const box = blank.chip.cloneNode(true) as HTMLElement;
  const form = commentURL(page.index, block);
  const comment = link(box.firstChild, form, `Comment on ${name} (collaborators only)`);
  box.setAttribute("data-key", block.key);
  box.ariaDetailsElements = [element];
  return { page, block, name, element, box, comment, form };
}

/** Gives a chip its other two links, unless it has them. */
export function complete({ page, block, name, comment }: Chip): void {
  if (comment.nextSibling) return;
  const id = fragment(block);
  if (id) comment.before(link(blank.anchor.cloneNode(true), here(id), `Link to ${name}`));
  comment.after(link(blank.threads.cloneNode(true), threadsURL(page.index, block), `Threads on ${name} (collaborators only)`));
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

/** The chips of the blocks that cover a node, innermost first. */
export function chipsAround(target: EventTarget | null): Chip[] {
  if (!(target instanceof Node) || layer.contains(target)) return [];
  return [...covering(target)].flatMap((element) => chips.get(element) ?? []);
}

/** The element whose edges are the margins for a chip: a step shares those of its proof. */
export function frameOf({ element }: Chip): Element {
  const frame = lineage(element).filter((e) => isStatement(chips.get(e)?.block)).pop() ?? element;
  return lineage(frame).find((e) => !/^(inline|contents|table-)/.test(getComputedStyle(e).display)) ?? frame;
}
