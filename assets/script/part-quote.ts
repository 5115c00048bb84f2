// comments-quote.js keeps the comment links quoting what is selected, and leads the Tab key from a
// selection to its chip.

import type { Chip } from "./chip";
import type { Macros, Page } from "./data";
import { FORMULA } from "./formulas";
import type { Host } from "./parts";
import { quote, withQuote } from "./quote";

/** Milliseconds for which a selection outlives the tap or key press that clears it on the way to a chip. */
const GRACE = 700;

/** Pixels that tell a drag from a click. */
const DRAG = 9;

let host: Host;
let selection: Range | undefined;
let innermost: Chip | undefined;
const quoting = new Set<Chip>();
let keepUntil = 0;
let pressedAt = NaN;

/** The chip that Tab has led to, and the selection that it came from. */
let visited: { chip: Chip; from: Range | undefined } | undefined;

/** The chip of the innermost block with selected text, and the height of that text on the screen. */
export function selected(): { chip: Chip | undefined; y: number } {
  return { chip: innermost, y: selection?.getBoundingClientRect().top ?? 0 };
}

export function start(given: Host): void {
  host = given;
}

/** Takes one of the reader's events, and says whether another chip may be wanted now. */
export function hear(event: Event): boolean {
  if (event.type === "selectionchange") requote();
  else if (event.type === "pointerdown") press(event as PointerEvent);
  else if (event.type === "pointerup") release(event as PointerEvent);
  else if (event instanceof KeyboardEvent) type(event);
  else if (host.ownerOf(event.target) && getSelection()?.type === "Range") requote(); // selectionchange may be yet to come
  return event.type === "selectionchange";
}

function press({ x, target, pointerType }: PointerEvent): void {
  keepUntil = 0;
  pressedAt = x;
  visited = undefined;
  if (!host.ownerOf(target)) return;
  requote();
  if (pointerType === "touch") keepUntil = Date.now() + GRACE;
}

function release({ x, y, pointerType }: PointerEvent): void {
  if (pointerType !== "touch" && Math.abs(x - pressedAt) > DRAG) selectFormulaAt((x + pressedAt) / 2, y);
}

function type(event: KeyboardEvent): void {
  if (event.key === "Tab") requote();
  keepUntil = event.key === "Tab" ? Date.now() + GRACE : 0;
  if (event.key === "Tab") tab(event);
}

/** The chips come last in the page, so Tab makes a detour: from a selection to its chip, and from there back to the text. */
function tab(event: KeyboardEvent): void {
  const focus = document.activeElement;
  if (visited?.chip.box.contains(focus)) {
    const links = [...visited.chip.box.querySelectorAll("a")];
    if (focus === links.at(event.shiftKey ? 0 : -1)) resumeAt(visited.chip.element);
  } else if (innermost && !host.ownerOf(focus) && !sameRange(visited?.from, selection)) {
    event.preventDefault();
    visited = { chip: innermost, from: selection };
    innermost.comment.focus({ preventScroll: true });
  }
}

function sameRange(a: Range | undefined, b: Range | undefined): boolean {
  return a?.startContainer === b?.startContainer && String(a) === String(b);
}

/** Makes the Tab that is being pressed go on from an element. */
function resumeAt(element: Element): void {
  if (!(element instanceof HTMLElement)) return;
  const lent = !element.hasAttribute("tabindex");
  if (lent) element.tabIndex = -1;
  element.focus({ preventScroll: true });
  if (lent) setTimeout(() => element.removeAttribute("tabindex"));
}

/** A drag across a formula alone often selects nothing: SVG has no text, and MathJax 4 clears the selection. */
function selectFormulaAt(x: number, y: number): void {
  const formula = document.elementFromPoint(x, y)?.closest(FORMULA + ",[class$=_Display]"); // MathJax 2's line
  setTimeout(() => {
    if (formula && getSelection()?.type !== "Range") getSelection()?.selectAllChildren(formula);
  });
}

function requote(): void {
  const current = getSelection();
  if (current?.type === "Range") selection = current.getRangeAt(0).cloneRange();
  else if (Date.now() < keepUntil || visited?.chip.box.contains(document.activeElement)) return;
  else selection = undefined;

  const stale = [...quoting, ...host.shown.keys()];
  quoting.clear();
  stale.forEach(link);
  innermost = undefined;
  if (!selection) return;
  // These blocks hold an end of the selection. Those wholly within it are seen to when they are shown.
  const { startContainer, startOffset, endContainer } = selection;
  for (const chip of [...host.chipsAround(startContainer.childNodes[startOffset] ?? startContainer), ...host.chipsAround(endContainer)]) {
    if (link(chip)) innermost ??= chip;
  }
}

/** Brings a comment link up to date, and says whether it quotes anything. */
export function link(chip: Chip): boolean {
  const macros = macrosAtHand(chip.page);
  const pieces = selection ? quote(selection, host.extent(chip.element), macros) : [];
  chip.comment.href = withQuote(chip.form, pieces);
  if (pieces.length) quoting.add(chip);
  return pieces.length > 0;
}

const arrived = new WeakMap<Page, Macros>();

/** A link has to be ready before it is pressed, so it is made without the macros, and again when they come. */
function macrosAtHand(page: Page): Macros {
  if (!arrived.has(page)) {
    arrived.set(page, {});
    void host.macrosOf(page).then((macros) => {
      arrived.set(page, macros);
      requote();
    });
  }
  return arrived.get(page) ?? {};
}
