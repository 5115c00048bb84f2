// Puts each note under its block, and those that have lost theirs at the foot of the page.

import { fields, isStatement, items, type Block, type Fields, type Page } from "./data";
import { lineage, outermost, part, select } from "./dom";
import { HEADINGS, lastOf } from "./extent";
import { foldedPart } from "./fold";
import { boxOf } from "./geometry";
import { awaitsReact } from "./hydration";
import { renderCheck, renderNote } from "./note";
import { typesetNotes } from "./typeset";

const NOTES = ".cg-note,.cg-check,.cg-orphans";

/** What stands under a block, or for the orphans in the column. */
interface Placed {
  page: Page;
  block?: Block;
  elements: HTMLElement[];
  /** The element whose width they take. */
  model: Element | undefined;
}

/** By the element of their block, and the orphans by that of the whole page. */
const placed = new Map<Element, Placed>();
const WHOLE_PAGE = document.documentElement;

/** Returns false if some have to wait. */
export function placeNotes(page: Page, blocks: Map<Element, Block>): boolean {
  for (const [element, entry] of placed) {
    const stands = entry.page === page && entry.elements.every((e) => e.isConnected);
    if (!stands || entry.block?.key !== blocks.get(element)?.key) placed.delete(element);
  }
  // This also takes the lifeless copies that a page makes when it clones or rewrites a block.
  const live = new Set<Element>([...placed.values()].flatMap(({ elements }) => elements));
  for (const element of document.querySelectorAll(NOTES)) {
    if (!live.has(outermost(element, NOTES) ?? element)) element.remove();
  }

  const before = placed.size;
  const [notes, checks] = [fields(page.notes), fields(page.checks)];
  const done: boolean[] = [];
  blocks.forEach((block, element) => {
    if (notes[block.key] ?? checks[block.key]) done.push(placed.has(element) || addNotes(page, block, element));
  });
  done.push(placed.has(WHOLE_PAGE) || addOrphans(page, blocks));
  if (placed.size > before) fitNotes();
  typesetNotes(page);
  return done.every(Boolean);
}

function notesOf(page: Page, key: string): Fields[] {
  return items(fields(page.notes)[key]).filter((note) => typeof note.text === "string");
}

/** They go to the nearest place after the block, or after a section's heading, at which HTML allows a div. */
function addNotes(page: Page, block: Block, element: Element): boolean {
  const notes = notesOf(page, block.key).filter((note) => note.stale !== "orphaned");
  const badges = items(fields(page.checks)[block.key]).flatMap(renderCheck);
  if (!notes.length && !badges.length) return true;

  const heading = block.kind === "section" ? element.querySelector(HEADINGS) : null;
  let spot = heading ?? lastOf(element, block);
  spot = outermost(spot, `svg,p,summary,hgroup,${HEADINGS}`) ?? spot;
  if (spot.matches("tr,dl>div")) spot = spot.lastElementChild ?? spot;
  const goesInside = spot.matches("li,dt,dd,td,th");
  if (awaitsReact(goesInside ? spot : (spot.parentElement ?? spot))) return false;

  const elements = [...badges, ...notes.map((note) => renderNote(note, page, block))];
  if (goesInside) spot.append(...elements);
  else spot.after(...elements);
  for (const note of elements) note.ariaDetailsElements = [element];
  placed.set(element, { page, block, elements, model: goesInside ? undefined : spot });
  return true;
}

function addOrphans(page: Page, blocks: Map<Element, Block>): boolean {
  const { index } = page;
  const mayBeDrawn = (key: string) => !!index.dynamic && key.startsWith(index.scope + "/");
  const hasBlock = (key: string) => mayBeDrawn(key) || index.blocks?.some((block) => block.key === key);
  const notes = Object.keys(fields(page.notes)).flatMap((key) =>
    notesOf(page, key).filter((note) => note.page === index.page && (note.stale === "orphaned" || !hasBlock(key))),
  );
  if (!notes.length) return true;

  const passages = [...blocks.keys(), ...select("p")].filter((passage) => boxOf(passage).width);
  const column = columnOf(passages, blocks);
  if (awaitsReact(column)) return false;
  const orphans = part("cg-orphans", ...notes.map((note) => renderNote(note, page)));
  column.append(orphans);
  const widest = passages.filter((passage) => column.contains(passage) && passage !== column).sort((a, b) => boxOf(b).width - boxOf(a).width);
  placed.set(WHOLE_PAGE, { page, elements: [orphans], model: widest[Math.floor(widest.length / 4)] });
  return true;
}

/** The innermost element that holds most of the text, and is no statement. The body may also hold sidebars. */
function columnOf(passages: Element[], blocks: Map<Element, Block>): Element {
  const held = new Map<Element, number>();
  for (const element of passages.flatMap((passage) => lineage(passage.parentNode))) held.set(element, (held.get(element) ?? 0) + 1);
  const holdsMost = [...held].filter(([element, count]) => count >= 0.8 * passages.length && !element.closest("ol,ul,dl,table,details"));
  const column = holdsMost.map(([element]) => element).find((element) => !lineage(element).some((e) => isStatement(blocks.get(e))));
  return column ?? document.querySelector("main") ?? document.body;
}

/** Folds each note with its block, and keeps it as narrow as that, where a theme narrows the text but not its parent. */
export function fitNotes(): void {
  const all = [...placed].flatMap(([subject, { block, elements, model }]) => {
    const isFolded = !!block && !!foldedPart(subject, block);
    return elements.map((element) => ({ element, isFolded, model }));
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
  const [own, wanted] = [boxOf(note), boxOf(model)];
  if (wanted.width < NARROWEST || own.width - wanted.width < SLACK) return {};
  const percent = (pixels: number) => `${(100 * Math.max(pixels, 0)) / own.width}%`;
  return { marginLeft: percent(wanted.left - own.left), marginRight: percent(own.right - wanted.right) };
}
