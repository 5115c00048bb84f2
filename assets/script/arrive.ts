// Takes the reader to what the address names: a block, some words in it, or a note, even if that is
// folded away or has been renumbered. It then holds that in place while notes and formulas come in
// above it, until the reader moves.

import { chips, chipsAround, ownerOf, type Chip } from "./chip";
import type { Page } from "./data";
import { lineage, navigationTiming, on, part, withAttributes } from "./dom";
import { extent, partsOf } from "./extent";
import { foldedPart, unfold } from "./fold";
import { boxOf, isVisible, overlaps, panesOf, rect, view, zoomed } from "./geometry";
import { layer } from "./layer";
import { occurrences, rangeOf, readLetters } from "./letters";
import { anchorOf, decode, digitsOf, here, homeAddress, identityOf, LETTERS, OWN_DIGITS, ownQuery } from "./links";
import { subjects } from "./notes";
import { isSearching } from "./panels";
import { paragraphOf } from "./paragraph";

/** Pixels from the top of the screen at which we land, and below a bar that stays there. */
const HEADROOM = 96;
const BELOW_BAR = 12;

/** Milliseconds after a scroll event in which the browser may still be gliding to the link's target. */
const GLIDE = 150;

/** The link that the reader has followed, until they move on. */
interface Arrival {
  fragment: string;
  /** Our parameter: a note's id, or a block's identity and perhaps some words in it. */
  parameter: string;
  pressed: Set<Element>;
  target?: Element;
  /** The words that the link is for, if they lie too far down in the target to be seen with its top. They are held in its place. */
  farWords?: Range | undefined;
  /** The height on the screen at which the target is held, once it has been there. */
  top?: number;
  /** Whether we chose that height, and not the browser or the page. */
  isOurs?: boolean;
  /** How far the page was scrolled when we last held the target. */
  offset?: number;
}

let arrival: Arrival | undefined;
let scrolledAt = -GLIDE;

const notice = withAttributes(part("cg-notice", "This link was made for an earlier version of the page. What it led to has been edited, renumbered or removed."), { role: "status" });

/** `followed` is called when the reader has followed a link within the page, and when a fold around its target comes to rest. */
export function followLinks(followed: () => void): void {
  // The page's own script may have changed the address already.
  const navigation = navigationTiming();
  const first = new URL(navigation?.name.includes("://") ? navigation.name : location.href);
  // After a reload, or on the way back, the browser restores the reader's own place.
  if (!/reload|back/.test(navigation?.type ?? "")) setOut(first.pathname === location.pathname ? first : location);

  const follow = (): void => {
    setOut();
    followed();
  };
  addEventListener("hashchange", follow);
  on("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    const isPlain = !event.ctrlKey && !event.metaKey && !event.shiftKey;
    // Our parameter would have the browser load the page again.
    if (link && isPlain && link.matches(".cg-link,.cg-chip>:first-child") && link.search !== location.search) {
      event.preventDefault();
      history.pushState(history.state, "", link.href);
    }
    // A link to the address that is already open changes no hash.
    if (link?.href === location.href) setTimeout(follow);
  });
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, moveOn, { capture: true, passive: true });
  on("scroll", noteScroll);
  for (const type of ["transitionend", "animationend"] as const) {
    on(type, ({ target }) => {
      if (target instanceof Node && target.contains(arrival?.target ?? null)) followed();
    });
  }
}

export function setOut({ hash, search }: URL | Location = location): void {
  const parameter = new URLSearchParams(search).get("cg") ?? "";
  const fragment = decode(hash.slice(1));
  arrival = fragment || parameter ? { fragment, parameter, pressed: new Set() } : undefined;
}

/** Our parameter leaves the address before the reader can go elsewhere, where it would mislead. */
function moveOn(event: Event): void {
  arrival = undefined;
  const mayNavigate = event.type === "pointerdown" || (event as KeyboardEvent).key === "Enter";
  if (!mayNavigate || ownerOf(event.target)) return;
  notice.remove();
  if (ownQuery() !== location.search) history.replaceState(history.state, "", here(ownQuery() + location.hash));
}

function noteScroll(): void {
  if (!arrival?.target) {
    scrolledAt = performance.now();
    return;
  }
  // The event comes a frame late, so where the target is by now does not tell who scrolled.
  if (offsetOf(arrival.target) === arrival.offset) return; // We did, or another pane moved.
  const box = heldBox(arrival.target);
  if (Math.abs(box.top - (arrival.top ?? Infinity)) < 1) return; // The browser did, to the same end.
  scrolledAt = performance.now();
  if (!isInView(arrival.target)) {
    if (arrival.top !== undefined && !arrival.isOurs) arrival = undefined;
  } else if (!arrival.isOurs) arrival.top = box.top;
}

function heldBox(target: Element): DOMRect {
  return arrival?.farWords ? zoomed(arrival.farWords.getBoundingClientRect(), target) : boxOf(target);
}

function isInView(target: Element): boolean {
  const { y, height } = heldBox(target);
  const screen = view();
  return overlaps(rect(screen.x, y, 1, height || 1), screen);
}

/** Runs before and after each change to the page. */
export function arrive(page: Page): void {
  if (!arrival) return;
  const named = document.getElementById(arrival.fragment);
  const { target, words, isSure } = resolve(page, arrival, named);
  if (isSure) notice.remove();
  else if (!isSearching() && !notice.isConnected) layer.append(notice);
  if (!target || target === document.body) return;

  const hidden = hiddenPart(target);
  if (hidden) unfold(hidden, arrival.pressed);
  const chip = chips.get(target);
  if (chip?.block.kind === "step") openArgument(chip);
  const depth = words ? zoomed(words.getBoundingClientRect(), target).top - boxOf(target).top : 0;
  arrival.farWords = depth > view().height / 2 ? words : undefined;
  const browserLeadsThere = target === named && !arrival.farWords && !target.matches(".cg-note") && decode(location.hash.slice(1)) === arrival.fragment;
  if (hidden ?? !browserLeadsThere) {
    arrival.top = view().top + HEADROOM;
    arrival.isOurs = true;
  } else if (!arrival.target && isInView(target)) arrival.top = boxOf(target).top;
  arrival.target = target;
  if (!isVisible(target)) {
    if (!arrival.pressed.size) leaveForHome(page, target, arrival.parameter);
    return;
  }
  hold(target, arrival);
  if (words && !isSelected(words)) {
    getSelection()?.setBaseAndExtent(words.startContainer, words.startOffset, words.endContainer, words.endOffset);
    tint(words.startContainer.childNodes[words.startOffset]);
  }
}

/** MathJax 3 and 4 draw a formula with no text that could look selected, so it gets a colour until the next press. */
function tint(node: Node | undefined): void {
  if (!(node instanceof Element) || !node.matches("mjx-container")) return;
  const colour = node.animate({ backgroundColor: "#39f5" }, { fill: "forwards" });
  on("pointerdown", () => colour.cancel());
}

/** It goes by the ends, since a typeset formula may have no text. */
function isSelected(words: Range): boolean {
  const selection = getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
  return !!range && !range.compareBoundaryPoints(Range.START_TO_START, words) && !range.compareBoundaryPoints(Range.END_TO_END, words);
}

interface Resolved {
  target?: Element | null | undefined;
  words?: Range | undefined;
  /** False if what the link was made for is no longer on the page. */
  isSure: boolean;
}

function resolve(page: Page, { fragment, parameter }: Arrival, named: Element | null): Resolved {
  const anchored = [...chips.values()].find(({ block }) => anchorOf(block)?.normalize() === fragment);
  if (!parameter) return { target: named ?? anchored?.element, isSure: true };
  if (parameter.startsWith("cg-")) return { target: document.getElementById(parameter), isSure: true };

  const [identity = "", letters = "", length, occurrence] = parameter.split(".");
  const withIdentity = (digits: string) => [...chips.values()].filter(({ block }) => identityOf(page, block).startsWith(digits));
  const exact = withIdentity(identity);
  const [alike, second] = withIdentity(identity.slice(0, OWN_DIGITS));
  const same = exact.find((chip) => chip === anchored) ?? exact[0] ?? (second ? undefined : alike);
  const isYetToBeDrawn = !same && page.index.blocks?.some((block) => identityOf(page, block) === identity);
  if (isYetToBeDrawn) return { isSure: true };
  if (!letters) return { target: same && same !== anchored ? same.element : (named ?? anchored?.element), isSure: !!same };

  // In a block that has been edited, the words count only if nothing else on the page starts like them.
  const all = readLetters(extent(same?.element ?? document.body));
  const starts = occurrences(all, letters);
  const start = same ? starts[Number(occurrence)] : starts.find(() => starts.length === 1 && letters.length >= LETTERS);
  const words = start === undefined ? undefined : rangeOf(all, start, start + Number(length));
  if (!words) return { target: same?.element ?? named ?? anchored?.element, isSure: false };
  return { target: paragraphOf(words.startContainer.childNodes[words.startOffset] ?? words.startContainer), words, isSure: true };
}

/** What has to be unfolded for a link's target to be read. Folds that hold no block are left alone. */
function hiddenPart(target: Element): Node | undefined {
  const chip = chips.get(subjects.get(target) ?? target);
  const folded = chip && foldedPart(chip.element, chip.block);
  return folded ?? (chipsAround(target).length && !isVisible(target) && !target.matches("[hidden].cg-note") ? target : undefined);
}

/** A step often shows its claim, and folds its argument. */
function openArgument({ element, block }: Chip): void {
  for (const each of partsOf(element, block)) {
    const fold = each.matches("details") ? each : each.querySelector("details");
    if (fold instanceof HTMLDetailsElement) fold.open = true;
  }
}

/** A copy that only the site's own script can bring up, such as a pop-up, is read at its home. */
function leaveForHome(page: Page, target: Element, parameter: string): void {
  const home = chipsAround(target)[0]?.block.home;
  if (!home || home.differs) return;
  arrival = undefined;
  location.replace(page.root + homeAddress(home.href, parameter.replace(/^[^.]*/, digitsOf(home.hash, OWN_DIGITS))));
}

function hold(target: Element, held: Arrival): void {
  const isGliding = performance.now() - scrolledAt < GLIDE;
  if (isGliding && !held.isOurs) {
    target.scrollIntoView({ behavior: "instant" });
    held.top = boxOf(target).top;
  }
  if (held.top === undefined) return;
  scrollTo(target, held.top);
  const covered = chipsAround(target).length ? barBottom(target) : -Infinity;
  if (covered > held.top) {
    held.top = covered + BELOW_BAR;
    scrollTo(target, held.top);
  }
  held.offset = offsetOf(target);
}

function scrollTo(target: Element, top: number): void {
  for (const pane of [...scrollersOf(target), window]) pane.scrollBy({ top: heldBox(target).top - top, behavior: "instant" });
}

/** Where the bars end that stay on the screen and cover the top of an element. */
function barBottom(target: Element): number {
  const { x, y, width } = heldBox(target);
  const above = document.elementsFromPoint(x + width / 2, Math.max(y, 0) + 1).flatMap(lineage);
  const bars = above.filter((element) => /fixed|sticky/.test(getComputedStyle(element).position) && !element.contains(target) && !layer.contains(element));
  return Math.max(...bars.map((bar) => boxOf(bar).bottom).filter((bottom) => bottom < view().bottom - view().height / 2));
}

function scrollersOf(element: Element): Element[] {
  return panesOf(element).filter((pane) => /auto|scroll/.test(getComputedStyle(pane).overflowY));
}

function offsetOf(element: Element): number {
  return scrollersOf(element).reduce((sum, pane) => sum + pane.scrollTop, scrollY);
}
