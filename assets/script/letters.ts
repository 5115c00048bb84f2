// Reduces a part of the page to its letters, by which the same words are known in other markup:
// a statement in a panel, the paragraph of a note, the words that a link was made for.
// A formula counts as its TeX. The Go package output reduces a block's text by the same rules.

import { SILENT } from "./find-words";
import { FORMULA, isDisplayed, sourceOf } from "./formulas";
import { INLINE, MENUS } from "./paragraph";
import { firstThat } from "./search";

/** Signs that Markdown uses for itself are left out, so that it has the letters of its HTML. */
const NO_LETTER = /[^\p{L}\p{N}\p{Sm}]|[|>~\u{10000}-\u{10ffff}]/gu;

/** The labels and numbers of equations, and the environments that only display one. */
const NUMBERING = /\\(label|tag\*?)\s*\{[^{}]*\}|\\(begin|end)\{(equation|displaymath)\*?\}|\(\d[\d.]*\)/g;

/** What a block's Markdown has beside the page's words: a figure, a link's address, the start of a footnote. */
const MARKDOWN = /!\[[^\]]*\]\([^)]*\)|\]\((https?:|mailto:|\/\/)[^)]*\)|\[footnote:/g;

/** The marks of a list at the start of a line, which one page has as text and another draws. */
const LIST_MARKS = /^([ \t*>#-]*\(?(\d+|[a-zA-Z]|[ivxIVX]+)[.)]\B)+/gm;

/** A text node or a formula. */
export interface Piece {
  node: Node;
  /** Its text, with spaces for what does not count. */
  text: string;
  /** Where its letters start and end among all. */
  start: number;
  end: number;
  /** Where the line that it is in starts. */
  lineStart: number;
}

export interface Letters {
  letters: string;
  pieces: Piece[];
}

export function lettersOf(text: string): string {
  return text.normalize("NFKC").replace(NO_LETTER, "");
}

function blanked(text: string): string {
  const blank = (match: string) => " ".repeat(match.length);
  return text.replace(LIST_MARKS, blank).replace(NUMBERING, blank);
}

export function lettersOfMarkdown(markdown: string): string {
  return lettersOf(blanked(markdown.replace(MARKDOWN, "")));
}

/** Reads the nodes in a block's range, or in one around an element. */
export function readLetters(range: Range): Letters {
  const pieces: Piece[] = [];
  let letters = "";
  let line: Pick<Piece, "node" | "text">[] = [];
  // A number or a list's mark may lie in several nodes, so a line is blanked as a whole.
  const endLine = (): void => {
    const lineStart = letters.length;
    let rest = blanked(line.map(({ text }) => text).join(""));
    for (const { node, text } of line) {
      const own = rest.slice(0, text.length);
      const start = letters.length;
      rest = rest.slice(text.length);
      letters += lettersOf(own);
      if (letters.length > start) pieces.push({ node, text: own, start, end: letters.length, lineStart });
    }
    line = [];
  };
  const visit = (node: Node): void => {
    if (node instanceof Text) line.push({ node, text: node.data.replaceAll("\n", " ") });
    if (!(node instanceof Element) || node.matches(`${SILENT},${MENUS}`)) return;
    if (node.matches(FORMULA + ",script")) {
      line.push({ node, text: `$${sourceOf(node) ?? node.textContent}$` });
      if (isDisplayed(node)) endLine();
      return;
    }
    const isInline = node.matches(INLINE);
    if (!isInline) endLine();
    for (const child of node.childNodes) visit(child);
    if (!isInline) endLine();
  };
  // A heading's range starts within its wrapper, and ends outside that.
  const { commonAncestorContainer: parent, startContainer, startOffset, endOffset } = range;
  const children = [...parent.childNodes];
  const first = startContainer === parent ? startOffset : children.findIndex((child) => child.contains(startContainer));
  children.slice(first, endOffset).forEach(visit);
  endLine();
  return { letters, pieces };
}

/** Where some letters occur among others. */
export function occurrences({ letters }: Letters, wanted: string): number[] {
  const found = [];
  for (let at = letters.indexOf(wanted); wanted && at >= 0; at = letters.indexOf(wanted, at + 1)) found.push(at);
  return found;
}

export function pieceAt({ pieces }: Letters, position: number): Piece | undefined {
  return pieces[firstThat(pieces, ({ end }) => position < end)];
}

/** From where to where among the letters a selection reaches. It takes a formula whole. */
export function spanOf({ pieces }: Letters, selection: Range): [start: number, end: number] {
  const { startContainer, startOffset, endContainer, endOffset } = selection;
  const selected = pieces.filter(({ node }) => selection.intersectsNode(shownFor(node)));
  const first = selected[0];
  const last = selected.at(-1);
  if (!first || !last) return [0, 0];
  const within = ({ text, start }: Piece, offset: number) => start + lettersOf(text.slice(0, offset)).length;
  return [
    first.node === startContainer && first.node instanceof Text ? within(first, startOffset) : first.start,
    last.node === endContainer && last.node instanceof Text ? within(last, endOffset) : last.end,
  ];
}

/** The inverse of spanOf. */
export function rangeOf(all: Letters, start: number, end: number): Range | undefined {
  const first = pieceAt(all, start);
  const last = pieceAt(all, end - 1);
  if (!first || !last) return undefined;
  const range = new Range();
  if (first.node instanceof Text) range.setStart(first.node, offsetAfter(first, start + 1) - 1);
  else range.setStartBefore(shownFor(first.node));
  if (last.node instanceof Text) range.setEnd(last.node, offsetAfter(last, end));
  else range.setEndAfter(shownFor(last.node));
  return range;
}

/** The offset in a piece's text at which a position among the letters is reached. */
function offsetAfter({ text, start }: Piece, position: number): number {
  let offset = 0;
  let reached = start;
  for (const character of text) {
    if (reached >= position) break;
    reached += lettersOf(character).length;
    offset += character.length;
  }
  return offset;
}

/** MathJax 2 has a formula's TeX in a script, and what the reader sees beside it. */
export function shownFor(node: Node): Node {
  return node instanceof HTMLScriptElement ? (document.getElementById(node.id + "-Frame") ?? node) : node;
}
