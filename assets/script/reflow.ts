// Keeps chips, signs and notes with their blocks, whenever those may have moved on the screen.

import { lineage, on } from "./dom";
import { keepUp } from "./draw";
import { isPane, viewport } from "./geometry";
import { layer } from "./layer";
import { fitNotes } from "./notes";
import { placeAgain, redraw } from "./reveal";
import { drawSigns, near } from "./signs";

/** Milliseconds without scrolling after which the page is at rest, and between two reports of a reflow. */
const REST = 80;

let sizes: ResizeObserver | undefined;
const observed = new WeakSet<EventTarget>();
const nearness = new IntersectionObserver(
  (entries) => {
    for (const { isIntersecting, target } of entries) {
      if (isIntersecting) near.add(target);
      else near.delete(target);
    }
    timer ||= setTimeout(settle, REST);
  },
  { rootMargin: "25% 0px" },
);
let reflowed = false;
let timer = 0;

/** `resized` is called at once, before the change is painted. */
export function followLayout(resized: () => void): void {
  sizes = new ResizeObserver(() => {
    resized();
    reflow();
  });
  on("scroll", scroll);
  viewport.addEventListener("scroll", scroll);
  viewport.addEventListener("resize", reflow);
  on("transitionend", (event) => {
    if (isAroundABlock(event)) reflow(); // A sidebar may have pushed the column aside.
  });
}

const isAroundABlock = ({ target }: Event): boolean => !!target && observed.has(target);

function scroll(event: Event): void {
  // Signs scroll with the window by themselves. They would trail behind a pane, so they wait.
  if (isAroundABlock(event)) layer.classList.add("cg-moving");
  keepUp();
  clearTimeout(timer);
  timer = setTimeout(settle, REST);
}

/** Whatever moves a block changes the size of something around it, or of something beside that in a pane. */
export function observeAround(elements: Element[]): void {
  for (const element of elements) nearness.observe(element);
  const parents = new Set(elements.map((element) => (element === document.body ? element : element.parentNode)));
  for (const around of new Set([...parents].flatMap(lineage))) {
    for (const element of [around, ...(isPane(around) ? around.children : [])]) {
      if (!observed.has(element)) sizes?.observe(element);
      observed.add(element);
    }
  }
}

export function reflow(): void {
  reflowed = true;
  timer ||= setTimeout(settle, REST);
}

function settle(): void {
  timer = 0;
  if (reflowed) fitNotes();
  drawSigns();
  if (reflowed) placeAgain();
  else redraw();
  reflowed = false;
  layer.classList.remove("cg-moving");
}
