// Draws a small sign beside each block, which shows a reader at rest that one can ask.

import { chips, frameOf, makeSign, type Chip } from "./chip";
import { words } from "./dom";
import { boxOf, clamp, grown, hides, isPane, linesOf, rect, view } from "./geometry";
import { inkIn, isClear } from "./ink";
import { layer, move, zoom } from "./layer";

/** A sign's size in chips.css, and in a narrow margin. */
const SIZE = 11;
const SMALL = 7;

/** Pixels between a block and its sign, where there is room. */
export const INSET = 12;

/** What an element and those around it do to its content: the heights that they let show, and how high they lift it. */
interface Setting {
  top: number;
  bottom: number;
  zIndex: string;
}

/** The elements of the blocks on the screen, or within a quarter of its height. */
export const near = new WeakSet<Element>();

/** Draws those on the screen and near it. The others wait until the reader has scrolled there. */
export function drawSigns(): void {
  const screen = view();
  const settings = new Map<Element, Setting>();
  const obstacles = inkIn(grown(screen, 0, screen.height / 4), (element) => chips.has(element) && !near.has(element) && element !== document.body);
  // All is measured before anything is moved, so that the page is laid out once.
  const signs = [...chips.values()].filter(({ element, block }) => near.has(element) && block.kind !== "page").flatMap((chip) => {
    const { top, bottom, zIndex } = settingOf(chip.element, settings);
    const box = top < bottom && spotsFor(chip).find((spot) => isClear(spot, obstacles));
    if (!box || box.top < top || bottom < box.bottom) return [];
    obstacles.push(box);
    return { chip, box, zIndex };
  });
  const origin = boxOf(layer);
  const scale = zoom();
  for (const sign of layer.querySelectorAll(".cg-sign")) sign.remove();
  for (const { chip, box, zIndex } of signs) {
    const sign = layer.appendChild(makeSign(chip));
    sign.classList.toggle("cg-small", box.width < SIZE);
    sign.style.zIndex = zIndex;
    move(sign, box.x - origin.x, box.y - origin.y, scale);
  }
}

/** Beside the block's first line: in the right margin, below another's sign, in the left margin, or over the corner. */
function spotsFor(chip: Chip): DOMRect[] {
  const frame = boxOf(frameOf(chip.element));
  const first = words(chip.element).next().value;
  const line = (first && linesOf(first)[0]) ?? rect(0, boxOf(chip.element).top, 0, 2 * SIZE);
  const margin = document.documentElement.clientWidth - frame.right;
  const size = margin > 1.6 * SIZE ? SIZE : SMALL;
  const gap = clamp((margin - size) / 2, 0, INSET);
  const y = line.top + (line.height - size) / 2;
  const right = margin < size ? [] : [y, y + 1.5 * size].map((top) => rect(frame.right + gap, top, size, size));
  const left = frame.left < 2 * size ? [] : [rect(frame.left - 1.5 * size, y, size, size)];
  const corner = rect(frame.right + Math.min(margin, 0) - size - 2, line.top - size - 2, size, size);
  return [...right, ...left, corner];
}

function settingOf(element: Element | null, known: Map<Element, Setting>): Setting {
  if (!element) return { top: -Infinity, bottom: Infinity, zIndex: "auto" };
  let setting = known.get(element);
  if (!setting) {
    setting = { ...settingOf(element.parentElement, known) };
    if (setting.zIndex === "auto") setting.zIndex = getComputedStyle(element).zIndex;
    if (hides(element)) setting.bottom = -Infinity;
    else if (isPane(element)) {
      const { top, bottom } = boxOf(element);
      setting.top = Math.max(setting.top, top);
      setting.bottom = Math.min(setting.bottom, bottom);
    }
    known.set(element, setting);
  }
  return setting;
}
