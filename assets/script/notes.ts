// Puts each note under its block or its paragraph, and those that have lost theirs at the foot of the page.

import { fields, homeKey, isSetOff, items, text, type Block, type Fields, type Page } from "./data";
import { closest, lineage, NOTES, outermost, part, select } from "./dom";
import { extent, HEADINGS, lastOf, rank } from "./extent";
import { foldedPart } from "./fold";
import { FORMULA, isDisplayed, sourceOf, texOf } from "./formulas";
import { boxOf } from "./geometry";
import { awaitsReact } from "./hydration";
import { lettersOf, lettersOfMarkdown, occurrences, pieceAt, readLetters, shownFor, type Letters, type Piece } from "./letters";
import { renderCheck, renderNote, renderWarning } from "./note";
import { endOfLoose, INLINE, paragraphOf } from "./paragraph";
import { segments } from "./segments";
import { typesetNotes } from "./typeset";

/** One of our elements in the text. */
interface Added {
  element: HTMLElement;
  /** The element whose width it takes. */
  model?: Element | undefined;
  /** Whether it hides while its block is folded. One at a paragraph is in the fold itself. */
  folds?: boolean;
}

interface Placed {
  page: Page;
  block?: Block;
  added: Added[];
}

/** By the element of their block, and the orphans by that of the whole document. */
const placed = new Map<Element, Placed>();
const ORPHANS = document.documentElement;

/** The element of each note's block. */
export const subjects = new WeakMap<Element, Element>();

/** Returns false if some have to wait. */
export function placeNotes(page: Page, blocks: Map<Element, Block>): boolean {
  for (const [element, entry] of placed) {
    const isInPlace = entry.page === page && entry.added.every((added) => added.element.isConnected && (added.model?.isConnected ?? true));
    if (!isInPlace || entry.block?.key !== blocks.get(element)?.key) placed.delete(element);
  }
  // This also takes the lifeless copies that a page makes when it clones or rewrites a block.
  const live = new Set<Element>([...placed.values()].flatMap(({ added }) => added.map(({ element }) => element)));
  for (const element of document.querySelectorAll(NOTES)) {
    if (!live.has(outermost(element, NOTES) ?? element)) element.remove();
  }

  const before = placed.size;
  const errata = allNotes(page).filter((note) => note.kind === "erratum" && note.stale !== "orphaned");
  const done = [...blocks].map(([element, block]) => placed.has(element) || addNotes(page, blocks, element, block, errata));
  done.push(placed.has(ORPHANS) || addOrphans(page, blocks));
  if (placed.size > before) fitNotes();
  typesetNotes(page);
  return done.every(Boolean);
}

/** The notes under a key, each with that key. An erratum that has been corrected is only in the list. */
function notesOf(page: Page, key: string): Fields[] {
  return items(fields(page.notes)[key])
    .filter((note) => typeof note.text === "string" && !note.fixed)
    .map((note) => ({ ...note, key }));
}

function allNotes(page: Page): Fields[] {
  return Object.keys(fields(page.notes)).flatMap((key) => notesOf(page, key));
}

/** A copy has the notes of its home, if it says the same. Errata come first. */
function notesFor(page: Page, block: Block): Fields[] {
  const keys = new Set([block.home?.differs ? block.key : homeKey(block), block.key]);
  const notes = [...keys].flatMap((key) => notesOf(page, key)).filter((note) => note.stale !== "orphaned");
  return notes.sort((a, b) => Number(b.kind === "erratum") - Number(a.kind === "erratum"));
}

function addNotes(page: Page, blocks: Map<Element, Block>, element: Element, block: Block, errata: Fields[]): boolean {
  const notes = notesFor(page, block);
  const badges = items(fields(page.checks)[block.key]).flatMap(renderCheck);
  const warning = warningFor(page, block, errata);
  if (!notes.length && !badges.length && !warning) return true;

  const foot = spotAfter(footOf(element, block, blocks));
  if (awaitsReact(goesInside(foot) ? foot : (foot.parentElement ?? foot))) return false;
  const groups = new Map<ChildNode, HTMLElement[]>([[foot, badges]]);
  const followsAStep = block.kind === "proof" && hasNotesOnSteps(page, blocks, element, block);
  for (const note of notes) {
    const own = spotAtPassage(element, text(note.passage));
    const spot = own ?? foot;
    const rendered = renderNote(note, page, block, followsAStep && !own ? "on the whole proof" : "");
    rendered.ariaDetailsElements = [element];
    subjects.set(rendered, element);
    groups.set(spot, [...(groups.get(spot) ?? []), rendered]);
  }

  const added: Added[] = [];
  if (warning) {
    // A proof has it at its head, where it is seen even while the proof is folded.
    if (block.kind !== "proof" || goesInside(element)) groups.get(foot)?.unshift(warning);
    else if (rank(element)) element.after(warning);
    else spotAfter(element).before(warning);
    if (warning.isConnected) added.push({ element: warning, model: element });
  }
  for (const [spot, elements] of groups) {
    const isInside = spot instanceof Element && goesInside(spot);
    if (isInside) spot.append(...elements);
    else spot.after(...elements);
    const model = spot instanceof Element && !isInside && !spot.matches(INLINE) ? spot : undefined;
    added.push(...elements.map((each) => ({ element: each, model, folds: spot === foot })));
  }
  placed.set(element, { page, block, added });
  return true;
}

/** What a block's notes follow: its end, or the heading of a section or of the page. */
function footOf(element: Element, block: Block, blocks: Map<Element, Block>): Element {
  if (isSetOff(block)) return lastOf(element, block);
  if (block.kind === "section") return element.querySelector(HEADINGS) ?? element;
  const column = columnOf(blocks);
  return column.querySelector("h1") ?? [...column.children].filter((child) => !child.matches(".cg-chips,.cg-orphans")).pop() ?? column;
}

/** The nearest place after an element at which HTML allows a div. */
function spotAfter(element: Element): Element {
  const spot = outermost(element, `svg,p,summary,hgroup,${HEADINGS}`) ?? element;
  return spot.matches("tr,dl>div") ? (spot.lastElementChild ?? spot) : spot;
}

/** Whether a note after an element would not stand below it, since that is a cell, an item or a column. */
function goesInside(spot: Element): boolean {
  if (spot.matches("li,dt,dd,td,th")) return true;
  const { display, flexDirection } = getComputedStyle(spot.parentElement ?? spot);
  return spot.matches("div,aside,section,article,main") && display === "flex" && flexDirection.startsWith("row");
}

/** The characters of prose by which a passage can be known. */
const SHORTEST_RUN = 8;

/** What a note follows that stands at the passage of a block with some words, if just one has them. */
function spotAtPassage(element: Element, quote: string): ChildNode | undefined {
  if (!quote) return undefined;
  const all = readLetters(extent(element));
  // The build writes a formula that has no TeX in its own way. The words between two formulas then have to do.
  const lacksTeX = all.pieces.some(({ node }) => node instanceof Element && node.matches(FORMULA) && !sourceOf(node));
  const runs = lacksTeX ? segments(quote).filter((run): run is string => typeof run === "string" && run.length >= SHORTEST_RUN) : [];
  const start = [quote, ...runs].map((words) => occurrences(all, lettersOfMarkdown(words))).find((starts) => starts.length === 1)?.[0];
  const piece = start === undefined ? displayShowing(all, quote) : pieceAt(all, start);
  if (!piece) return undefined;
  const node = shownFor(piece.node);
  const table = quote.startsWith("|") ? closest(node, "table") : undefined;
  const paragraph = paragraphOf(node);
  return table ?? (paragraph && (endOfLoose(paragraph, node) ?? spotAfter(paragraph)));
}

/** The commands that show no letters of their own. Any other keeps its name, as \sin has to. */
const UNSHOWN =
  /\\(begin|end)\{\w+\}|\\(math[a-z]+|(over|under)[a-z]+|boldsymbol|operatorname|text|frac|binom|sqrt|boxed|hat|tilde|check|breve|bar|d?dot|vec|left|right|q?quad|atop|not)(?![a-z])/gi;

/** The accents that would count as letters: an arrow, hats, bars and braces. */
const MARKS = /\\overset\{\u2192\}|[\u02c6-\u02c9\u23de\u23df]/g;

/** The one display that starts with the signs of a passage, though its TeX is spelt otherwise. */
function displayShowing({ pieces }: Letters, passage: string): Piece | undefined {
  const signsOf = (tex = "") => lettersOf(tex.replace(MARKS, "").replace(UNSHOWN, "")).replaceAll("−", "");
  const sought = passage.startsWith("\\[") ? signsOf(passage) : "";
  const isWhole = passage.endsWith("\\]");
  const fits = (signs: string) => (isWhole ? signs === sought : signs.startsWith(sought));
  const found = pieces.filter(({ node }) => sought && node instanceof Element && isDisplayed(node) && fits(signsOf(texOf(node))));
  return found.length === 1 ? found[0] : undefined;
}

function hasNotesOnSteps(page: Page, blocks: Map<Element, Block>, element: Element, proof: Block): boolean {
  const range = extent(element);
  const hasNoteOn = ([other, block]: [Element, Block]) => block.kind === "step" && range.intersectsNode(other) && notesFor(page, block).length > 0;
  return [...blocks].some(hasNoteOn) || notesFor(page, proof).some((note) => note.passage);
}

/** A proof says which statements that it cites have an erratum, and a statement that its own proof has one. */
function warningFor(page: Page, block: Block, errata: Fields[]): HTMLElement | undefined {
  if (!errata.length || !isSetOff(block) || block.kind === "step") return undefined;
  const own = page.byKey.get(block.statement) ?? block;
  const statementOf = (note: Fields) => text(note.statement) || text(note.key);
  const cited = errata.filter((note) => block.cites?.includes(statementOf(note)) && statementOf(note) !== homeKey(own));
  if (cited.length) return renderWarning("Something that this uses has an erratum: ", cited, page);
  const elsewhere = errata.filter((note) => note.statement === homeKey(block) && !page.byKey.has(text(note.key)));
  return elsewhere.length ? renderWarning("The proof has an erratum: ", elsewhere, page) : undefined;
}

function addOrphans(page: Page, blocks: Map<Element, Block>): boolean {
  const notes = allNotes(page).filter((note) => note.page === page.index.page && (note.stale === "orphaned" || !page.byKey.has(text(note.key))));
  if (!notes.length) return true;

  const column = columnOf(blocks);
  if (awaitsReact(column)) return false;
  const orphans = part("cg-orphans", ...notes.map((note) => renderNote(note, page)));
  const widest = passagesOf(blocks)
    .filter((passage) => column.contains(passage) && passage !== column)
    .sort((a, b) => boxOf(b).width - boxOf(a).width);
  column.append(orphans);
  placed.set(ORPHANS, { page, added: [{ element: orphans, model: widest[Math.floor(widest.length / 4)] }] });
  return true;
}

function passagesOf(blocks: Map<Element, Block>): Element[] {
  return [...blocks.keys(), ...select("p")].filter((passage) => passage !== document.body && boxOf(passage).width);
}

/** The innermost element that holds most of the text, and is no statement. The body may also hold sidebars. */
function columnOf(blocks: Map<Element, Block>): Element {
  const passages = passagesOf(blocks);
  const held = new Map<Element, number>();
  for (const element of passages.flatMap((passage) => lineage(passage.parentNode))) held.set(element, (held.get(element) ?? 0) + 1);
  const holdsMost = [...held].filter(([element, count]) => count >= 0.8 * passages.length && !element.closest("ol,ul,dl,table,details"));
  const column = holdsMost.map(([element]) => element).find((element) => !lineage(element).some((around) => isSetOff(blocks.get(around))));
  return column ?? document.querySelector("main") ?? document.body;
}

/** Folds each note with its block, and keeps it as narrow as that, where a theme narrows the text but not its parent. */
export function fitNotes(): void {
  const all = [...placed].flatMap(([subject, { block, added }]) => {
    const isFolded = !!block && !!foldedPart(subject, block);
    return added.map((each) => ({ ...each, isFolded: isFolded && !!each.folds }));
  });
  for (const { element, isFolded } of all) {
    element.hidden = isFolded;
    element.style.margin = "";
  }
  const margins = all.map(({ element, model }) => marginsFor(element, model));
  all.forEach(({ element }, i) => Object.assign(element.style, margins[i]));
}

/** Pixels below which a block is too narrow to set a note's width, and by which the two may differ. */
const NARROWEST = 280;
const SLACK = 32;

function marginsFor(note: HTMLElement, model: Element | undefined): Partial<CSSStyleDeclaration> {
  if (!model || note.hidden || model.matches(HEADINGS)) return {};
  const own = boxOf(note);
  const wanted = boxOf(model);
  if (wanted.width < NARROWEST || own.width - wanted.width < SLACK) return {};
  const percent = (pixels: number) => `${(100 * Math.max(pixels, 0)) / own.width}%`;
  return { marginLeft: percent(wanted.left - own.left), marginRight: percent(own.right - wanted.right) };
}
