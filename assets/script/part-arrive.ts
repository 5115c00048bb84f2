// comments-arrive.js takes the reader to what the address names: a block with no id, a note, or something
// folded away. It then holds that in place while notes and formulas come in above it, until the reader moves.

import { on } from "./dom";
import { foldedPart, unfold } from "./fold";
import { boxOf, isVisible, overlaps, panesOf, view } from "./geometry";
import { decode } from "./links";
import type { Host } from "./parts";

/** Pixels from the top of the screen at which we land, clear of a toolbar. */
const HEADROOM = 96;

/** Milliseconds after a scroll event in which the browser may still be gliding to the link's target. */
const GLIDE = 150;

interface Journey {
  name: string;
  pressed: Set<Element>;
  target?: Element;
  /** The height on the screen at which the target is held, once it has been there. */
  top?: number;
  /** Whether we chose that height, and not the browser or the page. */
  isOurs?: boolean;
  /** How far the page was scrolled when we last held the target. */
  offset?: number;
}

let host: Host;
let journey: Journey | undefined;
let scrolledAt = -GLIDE;

export function start(given: Host): void {
  host = given;
  // After a reload, or on the way back, the browser restores the reader's own place.
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const isRestored = /reload|back/.test(navigation?.type ?? "") && navigation?.name.endsWith(location.hash);
  if (!isRestored) setOut();
  addEventListener("hashchange", setOut);
  on("click", ({ target }) => {
    // A link to the address that is already open changes no hash.
    if (target instanceof Element && target.closest("a")?.href === location.href) setTimeout(setOut);
  });
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(type, () => (journey = undefined), { capture: true, passive: true });
  }
  on("scroll", noteScroll);
}

export function setOut(): void {
  const name = decode(location.hash.slice(1));
  journey = name ? { name, pressed: new Set() } : undefined;
  arrive();
}

function noteScroll(): void {
  if (!journey?.target) {
    scrolledAt = performance.now();
    return;
  }
  // The event comes a frame late, so where the target is by now does not tell who scrolled.
  if (offsetOf(journey.target) === journey.offset) return; // we did, or another pane moved
  const box = boxOf(journey.target);
  if (Math.abs(box.top - (journey.top ?? Infinity)) < 1) return; // the browser did, to the same end
  scrolledAt = performance.now();
  if (!isInView(journey.target)) {
    if (journey.top !== undefined && !journey.isOurs) journey = undefined;
  } else if (!journey.isOurs) journey.top = box.top;
}

function isInView(element: Element): boolean {
  const { y, height } = boxOf(element);
  const screen = view();
  return overlaps(new DOMRect(screen.x, y, 1, height || 1), screen);
}

/** Runs before and after each change to the page. */
export function arrive(): void {
  if (!journey) return;
  const { name, pressed } = journey;
  const named = document.getElementById(name);
  const target = named ?? [...host.chips.values()].find(({ block }) => block.anchor?.normalize() === name)?.element;
  if (!target) return;

  const hidden = hiddenPart(target);
  if (hidden) unfold(hidden, pressed);
  const isLate = !named || target.matches(".cg-note");
  if (hidden ?? isLate) Object.assign(journey, { top: view().top + HEADROOM, isOurs: true });
  else if (!journey.target && isInView(target)) journey.top = boxOf(target).top;
  journey.target = target;
  if (isVisible(target)) hold(target, journey);
}

/** What has to be unfolded for a link's target to be read. Folds that hold no block are left alone. */
function hiddenPart(target: Element): Node | undefined {
  const subject = target.matches(".cg-note") ? target.ariaDetailsElements?.[0] : undefined;
  const chip = host.chips.get(subject ?? target);
  if (chip) return foldedPart(chip.element, chip.block);
  return host.chipsAround(target).length && !isVisible(target) ? target : undefined;
}

function hold(target: Element, held: Journey): void {
  const isGliding = performance.now() - scrolledAt < GLIDE;
  if (isGliding && !held.isOurs) {
    target.scrollIntoView({ behavior: "instant" });
    held.top = boxOf(target).top;
  }
  if (held.top === undefined) return;
  for (const pane of [...scrollersOf(target), window]) pane.scrollBy({ top: boxOf(target).top - held.top, behavior: "instant" });
  held.offset = offsetOf(target);
}

function scrollersOf(element: Element): Element[] {
  return panesOf(element).filter((pane) => /auto|scroll/.test(getComputedStyle(pane).overflowY));
}

function offsetOf(element: Element): number {
  return scrollersOf(element).reduce((sum, pane) => sum + pane.scrollTop, scrollY);
}
