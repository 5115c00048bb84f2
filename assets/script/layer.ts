// Chips and signs live in one element at the end of the body, and are drawn from there. So no
// rule, handler or framework that looks after the author's text ever meets them.

import { part, withAttributes } from "./dom";
import { boxOf } from "./geometry";

export const layer = withAttributes(part("cg-chips"), { role: "navigation", "aria-label": "Comment on this page" });

/** The layer's width in chips.css, from which its zoom is told. */
const WIDTH = 100;

/** Adds the layer, or puts it back after the page has dropped it. */
export function attach(): void {
  if (layer.isConnected) return;
  document.querySelector(".cg-chips")?.remove(); // a lifeless copy, if the page has rewritten its body
  document.body.append(layer);
}

/** How many pixels of the window one of the layer's takes. */
export function zoom(): number {
  return boxOf(layer).width / WIDTH || 1;
}

/** Moves an element of the layer by some pixels of the window. It uses a transform, which is no layout shift. */
export function move(element: HTMLElement, x: number, y: number, scale = zoom()): void {
  element.style.transform = `translate(${Math.round(x / scale)}px,${Math.round(y / scale)}px)`;
}
