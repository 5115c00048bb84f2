// Chooses a chip's shape and place, so that it covers nothing: a card in the margin, else a line
// in a blank part of the column, else a bar across the screen.

import { frameOf, placeOf, type Chip } from "./chip";
import { isSetOff } from "./data";
import { extent } from "./extent";
import { boxOf, clamp, grown, isVisible, overlaps, panesOf, rect, view, viewport, within, zoomed } from "./geometry";
import { controlsIn, inkIn, isClear } from "./ink";
import { zoom } from "./layer";
import { INSET } from "./signs";

type Shape = "card" | "line" | "bar";

export interface Spot {
  shape: Shape;
  box: DOMRect;
}

/** A screen narrower than this has a bar, always in the same place and easy for a thumb. */
const NARROW = 600;

/** Pixels above and below the reader's point that count as being read, and in which a chip is near. */
const NEAR = 160;

/** Pixels between the heights that are tried. */
const STEP = 4;

/** Pixels that are kept free at the edge of the screen, where a pane has its scroll bar. */
const EDGE = 12;

/** Pixels by which the contents in a margin may grow, as the current entry turns bold and takes another line. */
const SLACK = 28;

/** Pixels by which a bar may stand off the edge, to keep clear of a toolbar. */
const LIFT = 120;

/** The size of a bar's text, in pixels of the screen. */
const BAR_FONT = 14;

/** `y` is the height that the reader attends to. `taken` holds the boxes of other chips. */
export function findSpot(chip: Chip, y: number, taken: DOMRect[]): Spot {
  const screen = view();
  const ink = inkIn(screen);
  const controls = [...controlsIn(screen), ...taken];
  const hasRoom = screen.width * viewport.scale >= NARROW && isVisible(placeOf(chip));
  const fits = ({ shape, box }: Spot) => isClear(box, ink) && isClear(grown(box, 0, shape === "card" ? SLACK : 0), controls);
  const spot = hasRoom ? spotsNear(chip, y).find(fits) : undefined;
  return spot ?? barFor(chip, y, ink, controls);
}

/** The part of the screen in which a block can be seen. */
export function windowOn(element: Element): DOMRect {
  const screen = view();
  const panes = panesOf(element).filter((pane) => pane.scrollHeight > pane.clientHeight).map(boxOf);
  const top = Math.max(screen.top, ...panes.map((pane) => pane.top));
  const bottom = Math.min(screen.bottom, ...panes.map((pane) => pane.bottom));
  return rect(screen.left, top, screen.width, Math.max(bottom - top, 0));
}

/** From the block's top to the end of all that it covers, or else its passage. */
export function reachOf({ element, passage }: Chip): DOMRect {
  if (passage) return boxOf(passage);
  const own = boxOf(element);
  const covered = zoomed(extent(element).getBoundingClientRect(), element);
  return rect(own.x, own.y, own.width, Math.max(own.height, covered.bottom - own.top));
}

function sizeAs(chip: Chip, shape: Shape): DOMRect {
  chip.box.dataset.shape = shape;
  return boxOf(chip.box);
}

/** The places beside or in a block, the best first. */
function spotsNear(chip: Chip, y: number): Spot[] {
  const frame = boxOf(frameOf(placeOf(chip)));
  const reach = reachOf(chip);
  const room = grown(windowOn(placeOf(chip)), -EDGE, -STEP);
  const card = sizeAs(chip, "card");
  const line = sizeAs(chip, "line");
  const wanted = y - reach.top < NEAR ? reach.top : y - line.height;
  // Each column of places, with what it costs in pixels of distance.
  const columns: [Shape, DOMRect, x: number, cost: number][] = [
    ["card", card, frame.right + INSET - STEP, 0],
    ["line", line, Math.min(frame.right, room.right) - line.width - STEP, 60],
    ["line", line, Math.min(frame.right + INSET, room.right - line.width), 70],
    ["card", card, frame.left - INSET - card.width, 80],
  ];
  const spots = [];
  for (const [shape, { width, height }, x, cost] of columns) {
    const start = clamp(wanted, room.top, room.bottom - height);
    for (let offset = -NEAR; offset <= NEAR; offset += STEP) {
      const box = rect(x, start + offset, width, height);
      const touches = box.bottom >= reach.top - STEP && box.top <= reach.bottom;
      if (touches && within(box, room)) spots.push({ shape, box, cost: cost + Math.abs(offset) });
    }
  }
  return spots.sort((a, b) => a.cost - b.cost);
}

/** At the foot of the screen, or at its head if the text being read is at the foot. If controls fill the foot, above them. */
function barFor(chip: Chip, y: number, ink: DOMRect[], controls: DOMRect[]): Spot {
  const screen = view();
  // A phone shrinks a page that was not made for it, and the bar has to stay legible.
  chip.box.style.fontSize = `${BAR_FONT / viewport.scale / zoom()}px`;
  chip.box.style.width = `${(screen.width - 4 * STEP) / zoom()}px`;
  const { width, height } = sizeAs(chip, "bar");
  const reading = rect(screen.x, y - NEAR, screen.width, 2 * NEAR);
  const reach = isSetOff(chip.block) ? grown(reachOf(chip), screen.width, INSET) : reading;
  const harm = (box: DOMRect): number => {
    const covered = ink.filter((text) => overlaps(text, box));
    const covers = (area: DOMRect) => Number(covered.some((text) => overlaps(text, area)));
    const floats = Math.min(box.top - screen.top, screen.bottom - box.bottom) > LIFT;
    return 8 * Number(!isClear(box, controls)) + 4 * covers(reading) + 2 * Number(floats) + covers(reach);
  };
  const x = screen.x + (screen.width - width) / 2;
  const boxes = [];
  for (let lift = 2 * STEP; lift <= 2 * LIFT; lift += STEP) boxes.push(rect(x, screen.bottom - height - lift, width, height));
  for (let lift = 2 * STEP; lift <= LIFT; lift += STEP) boxes.push(rect(x, screen.top + lift, width, height));
  return { shape: "bar", box: boxes.reduce((best, box) => (harm(box) < harm(best) ? box : best)) };
}
