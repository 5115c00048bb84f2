// Keeps the comment links quoting what is selected, or else the paragraph that a chip is offered for.

import { chipsAround, ownerOf, type Chip } from "./chip";
import { isSetOff, macrosOf, type Macros, type Page } from "./data";
import { closest, on, rangeAround } from "./dom";
import { shown } from "./draw";
import { extent } from "./extent";
import { FORMULA } from "./formulas";
import { occurrences, readLetters, spanOf } from "./letters";
import { commentURL, encodePath, LETTERS, linksTo, notePlace } from "./links";
import { paragraphOf } from "./paragraph";
import { quote, withQuote } from "./quote";

/** Milliseconds for which a selection outlives the tap or key press that clears it on the way to a chip. */
const GRACE = 700;

/** Pixels that tell a drag from a click. */
const DRAG = 9;

/** The selection, the chip of the innermost block that it has words of, and in prose or a note where that chip stands. */
export let selected: { range: Range; chip?: Chip; passage?: Element | undefined } | undefined;

const quoting = new Set<Chip>();
let keepUntil = 0;
let pressedAt = NaN;

/** `changed` is called when another chip may be wanted. */
export function followSelection(changed: () => void): void {
  on("selectionchange", () => {
    requote();
    changed();
  });
  on("pointerdown", ({ x, target, pointerType }) => {
    keepUntil = 0;
    pressedAt = x;
    if (!ownerOf(target)) return;
    requote();
    if (pointerType === "touch") keepSelection();
  });
  on("pointerup", ({ x, y, pointerType }) => {
    if (pointerType !== "touch" && Math.abs(x - pressedAt) > DRAG) selectFormulaAt((x + pressedAt) / 2, y);
  });
  on("click", ({ target }) => {
    if (ownerOf(target) && getSelection()?.type === "Range") requote(); // Its selectionchange may be yet to come.
  });
  requote();
}

/** Goes on quoting what is selected now, even if the browser clears that on the way to a chip. */
export function keepSelection(): void {
  requote();
  keepUntil = Date.now() + GRACE;
}

/** A drag across a formula alone often selects nothing: SVG has no text, and MathJax 4 clears the selection. */
function selectFormulaAt(x: number, y: number): void {
  const formula = document.elementFromPoint(x, y)?.closest(FORMULA + ",[class$=_Display]"); // The last is MathJax 2's line.
  setTimeout(() => {
    if (formula && getSelection()?.type !== "Range") getSelection()?.selectAllChildren(formula);
  });
}

export function requote(): void {
  const current = getSelection();
  const isKept = Date.now() < keepUntil || selected?.chip?.box.querySelector(":focus-visible");
  if (current?.type === "Range") selected = { range: current.getRangeAt(0).cloneRange() };
  else if (isKept) return;
  else selected = undefined;

  const stale = new Set([...quoting, ...shown.keys()]);
  quoting.clear();
  // These blocks hold an end of the selection. Those wholly within it are seen to when they are shown.
  for (const node of selected ? endsOf(selected.range) : []) {
    for (const chip of chipsAround(node)) {
      stale.delete(chip);
      if (!updateLinks(chip) || !selected || selected.chip) continue;
      selected.chip = chip;
      selected.passage = closest(node, ".cg-note") ?? (isSetOff(chip.block) ? undefined : paragraphOf(node));
    }
  }
  stale.forEach(updateLinks);
}

function endsOf({ startContainer, startOffset, endContainer }: Range): Node[] {
  return [startContainer.childNodes[startOffset] ?? startContainer, endContainer];
}

/** Brings a chip's links up to date with the address and the selection, and says whether it quotes that. */
export function updateLinks(chip: Chip): boolean {
  const { page, block, element, passage } = chip;
  if (!element.isConnected) return false; // The page has replaced it, and we have yet to catch up.
  const note = selected && closest(selected.range.commonAncestorContainer, ".cg-note");
  const isOwnNote = note && chipsAround(note).includes(chip);
  const bounds = isOwnNote ? rangeAround(note) : extent(element);
  const quoteOf = (range: Range | undefined) => (range ? quote(range, bounds, macrosAtHand(page)) : []);

  let range = note && !isOwnNote ? undefined : selected?.range;
  let pieces = quoteOf(range);
  const quotesSelection = pieces.length > 0;
  if (!quotesSelection) {
    range = passage?.isConnected && !passage.matches(".cg-note") ? rangeAround(passage) : undefined;
    pieces = quoteOf(range);
  }
  const links = linksTo(page, block, range && !isOwnNote ? wordsIn(bounds, range) : "");
  const address = isOwnNote && note.id ? encodePath(page.file) + notePlace(note.id) : links.address;
  chip.comment.href = withQuote(commentURL(page, block, address), pieces);
  chip.anchor.href = links.own;
  if (pieces.length) quoting.add(chip);
  return quotesSelection;
}

/**
 * Names some words of a block for a link: the letters from their start on, how many they have, and which occurrence
 * those are. The letters go on past a few words, which an edit could leave standing in another paragraph alone.
 */
function wordsIn(bounds: Range, range: Range): string {
  const all = readLetters(bounds);
  const own = spanOf(all, range);
  // The mark of a list or a dash has no letters, and is reached by its paragraph.
  const paragraph = own[0] === own[1] && paragraphOf(range.startContainer);
  const [start, end] = paragraph ? spanOf(all, rangeAround(paragraph)) : own;
  const first = all.letters.slice(start, start + LETTERS);
  return start === end ? "" : `.${first}.${end - start}.${occurrences(all, first).indexOf(start)}`;
}

const arrived = new WeakMap<Page, Macros>();

/** A link has to be ready before it is pressed, so it is made without the macros, and again when they come. */
function macrosAtHand(page: Page): Macros {
  if (!arrived.has(page)) {
    arrived.set(page, {});
    void macrosOf(page).then((macros) => {
      arrived.set(page, macros);
      requote();
    });
  }
  return arrived.get(page) ?? {};
}
