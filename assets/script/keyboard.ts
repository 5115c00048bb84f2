// The chips come last in the page, so the keyboard makes a detour: to the chip of what is selected
// or being read, and from there back to the text.

import { ownerOf, placeOf, type Chip } from "./chip";
import { closest, on } from "./dom";
import { panesOf, view } from "./geometry";
import { attend, attentionAt, ofSelection, type Attention } from "./reveal";
import { keepSelection, selected } from "./selection";

/** The chip that a detour has led to, and the selection that it came from. */
let visited: { chip: Chip; from: Range | undefined } | undefined;

export function followKeys(): void {
  on("pointerdown", () => {
    visited = undefined;
  });
  on("keydown", (event) => {
    const isTyping = event.target instanceof Node && closest(event.target, "input,textarea,select,[contenteditable]");
    if (event.key === "Tab") tab(event);
    else if (event.code === "KeyC" && event.altKey && !event.ctrlKey && !event.metaKey && !isTyping) visit(event, ofSelection() ?? beingRead());
  });
}

function tab(event: KeyboardEvent): void {
  keepSelection();
  const focus = document.activeElement;
  if (visited?.chip.box.contains(focus)) {
    const links = [...visited.chip.box.querySelectorAll("a")];
    if (focus === links.at(event.shiftKey ? 0 : -1)) resumeAt(placeOf(visited.chip));
  } else if (selected?.chip) {
    if (!ownerOf(focus) && !sameRange(visited?.from, selected.range)) visit(event, ofSelection());
  } else if (focus === document.body && !event.shiftKey) {
    // At the top of a page the first stop is the site's own, such as a link past its menu.
    const attention = beingRead();
    const element = attention && (attention.passage ?? attention.chip.element);
    if (element && (scrollY || panesOf(element).some((pane) => pane.scrollTop))) visit(event, attention);
  }
}

/** What lies in the upper middle of the screen, or else nearest below or beside that. */
function beingRead(): Attention | undefined {
  const { left, top, width, height } = view();
  for (const down of [0.3, 0.35, 0.4, 0.5, 0.2, 0.1, 0.6, 0.8]) {
    for (const across of [0.5, 0.3, 0.85, 0.1]) {
      const y = top + down * height;
      const attention = attentionAt(document.elementFromPoint(left + across * width, y), y);
      if (attention && (attention.passage ?? attention.chip.block.kind !== "section")) return attention;
    }
  }
  return undefined;
}

function visit(event: KeyboardEvent, attention: Attention | undefined): void {
  if (!attention) return;
  event.preventDefault();
  keepSelection();
  visited = { chip: attention.chip, from: selected?.range };
  attend(attention, 0);
  attention.chip.comment.focus({ preventScroll: true });
}

function sameRange(a: Range | undefined, b: Range): boolean {
  return a?.startContainer === b.startContainer && String(a) === String(b);
}

/** Makes the Tab that is being pressed go on from an element. */
function resumeAt(element: Element): void {
  if (!(element instanceof HTMLElement)) return;
  const lacksIndex = !element.hasAttribute("tabindex");
  if (lacksIndex) element.tabIndex = -1;
  element.focus({ preventScroll: true });
  if (lacksIndex) setTimeout(() => element.removeAttribute("tabindex"));
}
