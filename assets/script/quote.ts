// Turns a selection into the Markdown that a comment quotes.

import type { Macros } from "./data";
import { OURS, outermost } from "./dom";
import { FORMULA, isDisplayed, texOf } from "./formulas";
import { encode } from "./links";
import { expand } from "./macros";
import { noteFormulas } from "./markup";
import { MENUS } from "./paragraph";
import { firstThat } from "./search";
import { segments, type Formula } from "./segments";

/** GitHub's login page encodes the link once more, and fails on long ones. */
const MAX_URL = 1990;

/** More than a link can carry. Stopping there keeps "select all" quick. */
const ENOUGH = 4000;

const UNQUOTED = `${OURS},${MENUS},.cg-head,.MathJax_Preview,.headerlink,button`;

/** A picture of a formula, which has its TeX as its `alt`. */
const PICTURED = ".math,.math img,.latex,.tex";

interface Code {
  code: string;
  display: boolean;
}

type Passage = string | Formula | Code;

/** Adds a quote to the address of a new-issue form. Only the quote is ever cut to fit, between its pieces or the lines of a listing. */
export function withQuote(form: string, quote: string[]): string {
  if (!quote.length) return form;
  return form.replace("&body=", (start) => start + fit(quote, MAX_URL - new URL(form).href.length));
}

/** Encodes as many pieces as there is room for, as a Markdown quotation. */
function fit(quote: string[], room: number): string {
  const quoted = (piece: string) => encode(piece.replaceAll("\n", "\n> "));
  const pieces = ["> ", ...quote];
  const whole = quoted(pieces.join(""));
  if (whole.length <= room) return whole;
  const ellipsis = encode("…");
  let kept = "";
  for (const piece of pieces) {
    const fits = (text: string) => kept.length + quoted(text).length + ellipsis.length <= room;
    if (!fits(piece)) {
      kept += quoted(startOfListing(piece, fits));
      break;
    }
    kept += quoted(piece);
  }
  // On the line of a closing fence, the ellipsis would undo it.
  return kept && (kept.endsWith("%60%60%60") ? kept : kept + ellipsis);
}

/** As many lines of a listing as fit, between its fences. Any other piece gives nothing. */
function startOfListing(piece: string, fits: (text: string) => boolean): string {
  const [fence = "", ...lines] = piece.split("\n");
  const upTo = (count: number) => [fence, ...lines.slice(0, count), fence].join("\n");
  const count = /^`+$/.test(fence) ? firstThat([...lines.keys()], (last) => !fits(upTo(last + 1))) : 0;
  return count ? upTo(count) : "";
}

/**
 * The selected part of a block, a line for each paragraph, in the pieces between which it may
 * be cut: a character, a formula, or some code.
 */
export function quote(selection: Range, block: Range, macros: Macros): string[] {
  const pieces: string[] = [];
  const add = (piece: string): void => {
    if (piece === "\n" && pieces.at(-1) === " ") pieces.pop();
    const isRepeatedSpace = !piece.trim() && !pieces.at(-1)?.trim();
    if (!isRepeatedSpace) pieces.push(piece);
  };
  // A page whose renderer has not run still has its formulas as text.
  for (const passage of read(selection, block).flatMap<Passage>((p) => (typeof p === "string" ? segments(p) : p))) {
    if (typeof passage !== "string") {
      // GitHub sees a formula only after a space or a bracket, and none if a backtick follows.
      const last = pieces.at(-1) ?? "";
      if ("tex" in passage ? !/^[([]$/.test(last) : last.endsWith("`$")) add(" ");
      markdown(passage, macros).forEach(add);
    } else {
      // GitHub sees no formula if a letter, a digit or a dollar follows it.
      if (pieces.at(-1)?.endsWith("`$") && /^[\p{L}\p{N}$`]/u.test(passage)) add(" ");
      for (const character of passage.slice(0, ENOUGH)) {
        const isHalf = /^[\ud800-\udfff]$/u.test(character); // which no URL can hold
        if (!isHalf) add(character === "`" ? "\\`" : character);
      }
    }
  }
  if (!pieces.at(-1)?.trim()) pieces.pop();
  return pieces;
}

/**
 * GitHub reads Markdown before formulas, which would eat their backslashes and stars, unless they
 * are written as code.
 */
function markdown(passage: Formula | Code, macros: Macros): string[] {
  if ("code" in passage) return passage.display ? fenced("", passage.code) : [spanned(passage.code)];
  const tex = oneLine(portable(oneLine(passage.tex), macros));
  return passage.display || tex.includes("`") ? fenced("math", tex) : [`$\`${tex}\`$`];
}

/** Spells out the site's macros, and the one common command that GitHub refuses to typeset. */
function portable(tex: string, macros: Macros): string {
  return expand(expand(tex, macros).replaceAll("\\operatorname*", "\\operatornamewithlimits"), {
    "\\operatorname": "\\mathop{\\mathrm{#1}}\\nolimits",
    "\\operatornamewithlimits": "\\mathop{\\mathrm{#1}}",
  });
}

function oneLine(tex: string): string {
  return tex
    .replace(/(\\[^])|%.*\s*/g, "$1") // a comment would swallow the rest
    .replace(/\s+/g, " ")
    .replace(/^ |(\\.)$| $/g, "$1"); // a last space stays if it is the command "\ "
}

/** A run of backticks that is longer than any in the code. */
function ticks(code: string, least: number): string {
  return "`".repeat(Math.max(least, ...(code.match(/`+/g) ?? []).map((run) => run.length + 1)));
}

function fenced(language: string, code: string): string[] {
  return ["\n", `${ticks(code, 3)}${language}\n${code}\n${ticks(code, 3)}`, "\n"];
}

function spanned(code: string): string {
  const pad = code.includes("`") ? " " : "";
  return ticks(code, 1) + pad + code.replace(/\s+/g, " ") + pad + ticks(code, 1);
}

/** What is both selected and within the bounds. A formula is taken whole or not at all. */
function read(selection: Range, bounds: Range): Passage[] {
  const passages: Passage[] = [];
  const top = selection.commonAncestorContainer;
  let length = 0;
  const write = (text: string): void => {
    const last = passages.at(-1);
    if (typeof last === "string") passages[passages.length - 1] = last + text;
    else passages.push(text);
  };
  const selectedIn = (node: Node): string => {
    if (!selection.intersectsNode(node)) return "";
    if (!(node instanceof Text)) return [...node.childNodes].map(selectedIn).join("");
    const start = node === selection.startContainer ? selection.startOffset : 0;
    const text = node.data.slice(start, node === selection.endContainer ? selection.endOffset : undefined);
    length += text.length;
    return text;
  };
  const visit = (node: Node): void => {
    if (length > ENOUGH || !selection.intersectsNode(node) || !bounds.intersectsNode(node)) return;
    if (node instanceof Text) write(selectedIn(node).replace(/\s+/g, " "));
    if (!(node instanceof Element) || (node.matches(UNQUOTED) && !node.contains(top))) return;
    const { display, visibility } = getComputedStyle(node);
    if (display === "none" || visibility === "hidden") return;

    const ofNote = noteFormulas.get(node);
    if (ofNote) passages.push(ofNote);
    else if (node.matches(FORMULA)) {
      const tex = texOf(node);
      if (tex) passages.push({ tex, display: isDisplayed(node) });
      else write(node.textContent);
    } else if (node.matches("img")) write(isBareTeX(node) ? `\\(${node.alt}\\)` : node.alt);
    else if (node.matches("pre,code") && !node.querySelector(FORMULA)) {
      const code = selectedIn(node).replace(/[\ud800-\udfff]/gu, "").trimEnd();
      if (code) passages.push({ code, display: node.matches("pre") });
    } else {
      const gap = node.matches("br") || /^(block|list|table)/.test(display) ? "\n" : "";
      write(gap + (SCRIPTS[node.localName] ?? ""));
      node.childNodes.forEach(visit);
      write(gap);
    }
  };
  visit(outermost(top, `${FORMULA},.cg-math,pre,code`) ?? top);
  return passages;
}

const SCRIPTS: Record<string, string> = { sup: "^", sub: "_" };

function isBareTeX(image: HTMLImageElement): boolean {
  return image.matches(PICTURED) && /^(?!\$|\\[([])./.test(image.alt);
}
