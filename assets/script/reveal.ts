// Follows the pointer, the focus and the selection, and shows the chips that the reader may want.

import { chipsAround, ownerOf, placeOf, type Chip } from "./chip";
import { isSetOff } from "./data";
import { closest, on } from "./dom";
import { conceal, isOnScreen, paint, show, shown } from "./draw";
import { rank } from "./extent";
import { boxOf, clamp, isVisible, view } from "./geometry";
import { passageAt } from "./paragraph";
import { followSelection, requote, selected, updateLinks } from "./selection";

/** Milliseconds for which a pointer on its way to a chip may rest on something else. */
const LINGER = 250;

/** Milliseconds after a tap until its chip shows. If it came at once, the same tap could press it. */
const AFTER_TAP = 50;

/** Milliseconds between repaintings. No event tells of every way to change a theme. */
const REPAINT = 200;

/** A chip, the passage that it is wanted for, and the height on the screen at which the reader turned there. */
export interface Attention {
  chip: Chip;
  passage?: Element | undefined;
  y: number;
  /** Where the block was when it was tapped. */
  tappedAt?: number;
}

let attended: Attention | undefined;
let lastDistance = 0;
let attendTimer = 0;
let paintTimer = 0;

export function followReader(): void {
  followSelection(redraw);
  on("pointerover", point);
  on("pointermove", point);
  on("pointerup", ({ pointerType, target, y }) => {
    if (pointerType !== "touch" || (target instanceof Element && target.closest(".cg-shown"))) return;
    const attention = attentionAt(target, y);
    attend(attention && { ...attention, tappedAt: boxOf(attention.chip.element).top }, AFTER_TAP);
  });
  on("focusin", ({ target }) => {
    if (!(target instanceof Element) || !target.matches(":focus-visible")) return;
    const own = ownerOf(target);
    if (own && !shown.has(own)) own.element.scrollIntoView({ block: "nearest", behavior: "instant" });
    attend(attentionAt(target, boxOf(own ? placeOf(own) : target).top), 0);
  });
  on("keydown", ({ key }) => {
    if (key === "Escape") attend(undefined, 0);
  });
}

/** What a node offers to a reader who turns to it. The page as a whole offers only its passages. */
export function attentionAt(target: EventTarget | null, y: number): Attention | undefined {
  if (!(target instanceof Element)) return undefined;
  const own = ownerOf(target);
  if (own) return { chip: own, passage: own.box.contains(target) ? own.passage : undefined, y };
  const [chip] = chipsAround(target);
  if (!chip) return undefined;
  const passage = closest(target, ".cg-note") ?? passageAt(target, !isSetOff(chip.block));
  if (chip.block.kind === "page") return passage && { chip, passage, y };
  return { chip, passage: passage && !rank(passage) && passage !== chip.element ? passage : undefined, y };
}

/** What the selected words offer. */
export function ofSelection(): Attention | undefined {
  return selected?.chip && { chip: selected.chip, passage: selected.passage, y: selected.range.getBoundingClientRect().top };
}

/** The way to a chip may lead across other blocks, so it stays while the pointer is coming closer. */
function point({ pointerType, target, x, y }: PointerEvent): void {
  if (pointerType === "touch") return;
  const attention = attentionAt(target, y);
  const distance = attended && shown.has(attended.chip) ? distanceTo(boxOf(attended.chip.box), x, y) : NaN;
  const isApproaching = distance <= lastDistance;
  lastDistance = distance;
  if (attention?.chip !== attended?.chip || attention?.passage !== attended?.passage) {
    attend(attention, isApproaching || !attention ? LINGER : 0);
    return;
  }
  clearTimeout(attendTimer);
  attended = attention;
  if (attention && !shown.has(attention.chip)) redraw();
}

function distanceTo(box: DOMRect, x: number, y: number): number {
  return Math.hypot(x - clamp(x, box.left, box.right), y - clamp(y, box.top, box.bottom));
}

export function attend(attention: Attention | undefined, delay: number): void {
  clearTimeout(attendTimer);
  if (delay) {
    attendTimer = setTimeout(() => attend(attention, 0), delay);
    return;
  }
  // A second tap on a long block may be where the bar is in the way.
  if (attention?.tappedAt !== undefined) conceal(attention.chip);
  attended = attention;
  redraw();
}

export function redraw(): void {
  const focus = document.activeElement;
  const focused = focus?.matches(":focus-visible") ? ownerOf(focus) : undefined;
  const wanted = new Map<Chip, number>();
  if (focused?.element.isConnected) wanted.set(focused, attended?.y ?? 0);
  const isAttended = attended && attended.chip !== selected?.chip && !hasScrolledOn(attended);
  for (const attention of [ofSelection(), isAttended && attended]) {
    if (!attention) continue;
    const { chip, passage, y } = attention;
    offerFor(chip, passage?.isConnected ? passage : undefined);
    if (chip.box.isConnected && chip.element.isConnected && isVisible(placeOf(chip)) && isOnScreen(chip)) wanted.set(chip, y);
  }
  for (const chip of shown.keys()) if (!wanted.has(chip)) offerFor(chip, undefined);
  for (const chip of wanted.keys()) if (!shown.has(chip)) updateLinks(chip);
  show(wanted);
  repaint();
}

function offerFor(chip: Chip, passage: Element | undefined): void {
  if (chip.passage === passage) return;
  chip.passage = passage;
  conceal(chip);
  if (!passage) updateLinks(chip);
}

/** A finger doesn't leave a block as a pointer does, so a tap holds until the reader has moved on. */
function hasScrolledOn({ chip, tappedAt }: Attention): boolean {
  return tappedAt !== undefined && Math.abs(boxOf(chip.element).top - tappedAt) > view().height / 2;
}

function repaint(): void {
  for (const chip of shown.keys()) paint(chip);
  clearTimeout(paintTimer);
  if (shown.size) paintTimer = setTimeout(repaint, REPAINT);
}

/** Finds each chip a new place, since the page around it has changed. One that is being pressed stays. */
export function placeAgain(): void {
  if (selected && !selected.chip) requote(); // A link may have selected a formula before that was shown.
  for (const chip of shown.keys()) if (!chip.box.matches(":hover")) conceal(chip);
  redraw();
}
