// Draws a chip at the top corner of its block, in colours taken from the page.

import type { Chip } from "./chip";
import { lineage } from "./dom";
import { extent } from "./extent";

/** Pixels between a chip and the edge of the window, or another chip. */
const GAP = 4;

/** Pixels by which a chip dips into its block, so that the pointer reaches it without leaving. */
const DIP = 3;

/** Matches a computed colour that has an alpha. */
const SEE_THROUGH = /rgba|\//;

/**
 * Shows a chip clear of the heights at which others were drawn, and returns its own.
 * A sticky one stays in the window for as long as its block does.
 */
export function draw({ box, element }: Chip, sticky: boolean, taken: number[]): number {
  box.classList.add("cg-shown");
  // In the top layer nothing of the page's can clip it, cover it or fade it.
  box.popover = "manual";
  box.togglePopover(true);
  box.style.cssText = "";
  paint(box, element);

  const block = element.getBoundingClientRect();
  const { x, y, width, height } = box.getBoundingClientRect();
  // A phone shows only a part of the window when it is zoomed in, or when a formula is wider than the screen.
  const view = visualViewport;
  if (!view) return 0;
  const left = Math.max(view.offsetLeft + GAP, Math.min(block.right, view.offsetLeft + view.width) - width - 2 * GAP);
  const bottom = (sticky ? extent(element).getBoundingClientRect() : block).bottom;
  let top = Math.max(block.top - height + DIP, Math.min(view.offsetTop + GAP, bottom - height));
  for (const other of taken) {
    if (Math.abs(other - top) < height) top = other + height + GAP;
  }

  // A transform moves it from wherever it lies, and is no layout shift.
  box.style.transform = `translate(${Math.round(left - x)}px,${Math.round(top - y)}px)`;
  return top;
}

export function conceal({ box }: Chip): void {
  box.classList.remove("cg-shown");
  box.popover = null;
  box.style.cssText = "";
}

/** The block's own text colour and background, unless they are too alike. */
function paint(box: HTMLElement, block: Element): void {
  const backgrounds = lineage(block).map((e) => getComputedStyle(e).backgroundColor);
  box.style.backgroundColor = backgrounds.find((colour) => !SEE_THROUGH.test(colour)) ?? "Canvas";
  const { color } = getComputedStyle(block);
  const [ink, paper] = [luminance(color), luminance(getComputedStyle(box).backgroundColor)];
  const faint = Math.max(ink / paper, paper / ink) < 4.5 || SEE_THROUGH.test(color);
  box.style.color = faint ? (paper < 0.229 ? "#fff" : "#000") : color; // at 0.229 the two do equally well
}

/** WCAG's relative luminance plus its 0.05 of glare. NaN for a colour in another space than sRGB. */
function luminance(colour: string): number {
  const channels = colour.split(/[(,)]/);
  return [0.2126, 0.7152, 0.0722].reduce((sum, weight, i) => sum + weight * ((Number(channels[i + 1]) + 14) / 269) ** 2.4, 0.05);
}
