// Follows the pointer, the focus and the selection: shows the chips that the reader may want,
// and keeps their comment links quoting what is selected.

import type { Chip } from "./chip";
import { conceal, draw } from "./draw";
import { covering } from "./extent";
import { FORMULA } from "./formulas";
import { commentURL } from "./links";
import { chips } from "./place";
import { quote } from "./quote";

/** Milliseconds that the pointer has for crossing a gap between a block and its chip. */
const LINGER = 250;

/** Milliseconds between redrawings. No event tells of every reflow, or of every way to change a theme. */
const REDRAW = 200;

/** Milliseconds for which a selection outlives the tap or key press that clears it on the way to a chip. */
const GRACE = 700;

/** Pixels that tell a drag from a click. */
const DRAG = 9;

let attended: Chip | undefined;
let selection: Range | undefined;
let selected: Chip | undefined;
let quoting: Chip[] = [];
let shown: Chip[] = [];
let keepUntil = 0;
let pressedAt = 0;
let attendTimer = 0;
let redrawTimer = 0;

export function followReader(): void {
  const on = <K extends keyof DocumentEventMap>(type: K, listener: (event: DocumentEventMap[K]) => void): void =>
    document.addEventListener(type, listener, true);

  on("pointerover", (event) => {
    if (event.pointerType === "touch") return;
    const chip = chipAt(event.target);
    attend(chip, chip ? 0 : LINGER);
  });
  on("pointerup", (event) => {
    // Not at once, or the tap that shows a chip could also press it.
    if (event.pointerType === "touch") attend(chipAt(event.target), 50);
    else if (Math.abs(event.x - pressedAt) > DRAG) selectFormulaAt((event.x + pressedAt) / 2, event.y);
  });
  on("pointerdown", (event) => {
    keepUntil = 0;
    pressedAt = event.x;
    if (!boxAt(event.target)) return;
    requote();
    if (event.pointerType === "touch") keepUntil = Date.now() + GRACE;
  });
  on("keydown", (event) => {
    keepUntil = event.key === "Tab" ? Date.now() + GRACE : 0;
  });
  on("focusin", ({ target }) => {
    const box = boxAt(target);
    if (box?.querySelector(":focus-visible")) box.parentElement?.scrollIntoView({ block: "nearest" });
    attend(chipAt(target), 0);
  });
  on("click", ({ target }) => {
    if (boxAt(target) && getSelection()?.type === "Range") requote(); // selectionchange may be yet to come
  });
  on("selectionchange", requote);
  on("scroll", redraw);
}

/** A drag across a formula alone often selects nothing: SVG has no text, and MathJax 4 clears the selection. */
function selectFormulaAt(x: number, y: number): void {
  const formula = document.elementFromPoint(x, y)?.closest(FORMULA + ",[class$=_Display]"); // MathJax 2's line
  setTimeout(() => {
    if (formula && getSelection()?.type !== "Range") getSelection()?.selectAllChildren(formula);
  });
}

function boxAt(target: EventTarget | null): Element | null {
  return target instanceof Element ? target.closest(".cg-chip") : null;
}

/** The chip that a node is part of, or else that of the innermost block around it. */
function chipAt(target: EventTarget | null): Chip | undefined {
  const box = boxAt(target);
  if (box) return [...chips.values()].find((chip) => chip.box === box);
  for (const element of target instanceof Node ? covering(target) : []) {
    if (chips.has(element)) return chips.get(element);
  }
  return undefined;
}

function attend(chip: Chip | undefined, delay: number): void {
  clearTimeout(attendTimer);
  if (delay) attendTimer = setTimeout(() => attend(chip, 0), delay);
  else {
    attended = chip;
    redraw();
  }
}

function requote(): void {
  if (getSelection()?.type === "Range") selection = getSelection()?.getRangeAt(0).cloneRange();
  else if (Date.now() < keepUntil) return;
  else selection = undefined;

  for (const chip of quoting) link(chip);
  quoting = [];
  selected = undefined;
  if (selection) {
    // These blocks hold an end of the selection. Those wholly within it are seen to when they are shown.
    const { startContainer, startOffset, endContainer } = selection;
    for (const element of [...covering(startContainer.childNodes[startOffset] ?? startContainer), ...covering(endContainer)]) {
      const chip = chips.get(element);
      if (chip && link(chip)) selected ??= chip;
    }
  }
  shown.forEach(link);
  redraw();
}

/** Brings a comment link up to date, and says whether it quotes anything. */
function link(chip: Chip): boolean {
  const text = selection ? quote(selection, chip.element) : "";
  chip.comment.href = commentURL(chip.index, chip.block, text);
  if (text && !quoting.includes(chip)) quoting.push(chip);
  return text !== "";
}

function redraw(): void {
  const focus = document.activeElement;
  const focused = boxAt(focus) && focus?.matches(":focus-visible") ? chipAt(focus) : undefined;
  const wanted = [...new Set([selected, focused, attended])].filter((chip): chip is Chip => !!chip?.box.isConnected);

  for (const chip of shown) if (!wanted.includes(chip)) conceal(chip);
  const taken: number[] = [];
  for (const chip of wanted) {
    if (!shown.includes(chip)) link(chip);
    // A section is long, and its chip would follow the reader down the whole page.
    taken.push(draw(chip, chip === selected || chip.block.kind !== "section", taken));
  }
  shown = wanted;
  clearTimeout(redrawTimer);
  if (shown.length) redrawTimer = setTimeout(redraw, REDRAW);
}
