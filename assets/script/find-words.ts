// Tells whether some elements say what a block of the index said. The Go package locate has the other half.
//
// A word is a run of letters or digits, or a sign such as "+". Each has a code of two letters,
// which the index writes in capitals if the word is in a formula. A formula's words are those of
// its TeX, so it does not matter whether it has been typeset.

import { OURS } from "./dom";
import { FORMULA, sourceOf } from "./formulas";

/** What is no part of the text. MathJax 2 keeps a formula's TeX in a script beside what it shows. */
export const SILENT = OURS + ',nav,button,style,noscript,svg,script:not([type^="math/tex"]),.MathJax_Preview,[id^=MathJax-]:not(script)';

const WORD = /[\p{L}\p{N}]+|[-+<=>^_]/gu;

/** How many words the site's own script may have added, such as a number or "show proof". */
const SPARE = 12;

interface Word {
  code: string;
  isNumber: boolean;
}

/** The words between two tags, or null for a formula whose TeX is lost. */
type Run = Word[] | null;

/** The index ends the words of a block with this if it has them all. */
const END: Run = [{ code: "..", isNumber: false }];

function wordsOf(text: string): Word[] {
  return (text.replaceAll("\u00ad", "").match(WORD) ?? []).map((word) => {
    let hash = 0;
    for (const character of word) hash = (hash * 31 + (character.codePointAt(0) ?? 0)) % 673;
    return { code: String.fromCharCode(97 + hash / 26, 97 + (hash % 26)), isNumber: !isNaN(+word) };
  });
}

function* runsOf(element: Element): Generator<Run> {
  if (element.matches(SILENT)) return;
  if (element.matches(FORMULA)) {
    const tex = sourceOf(element);
    yield tex ? wordsOf(tex) : null;
    return;
  }
  let text = "";
  for (let node = element.firstChild; node; node = node.nextSibling) {
    if (node instanceof Text) text += node.data;
    if (node instanceof Element) {
      yield wordsOf(text);
      text = "";
      yield* runsOf(node);
    }
  }
  yield wordsOf(text);
}

/** Returns a function that reads an element's runs, as far as they are asked for and only once. */
export function reader(): (element: Element) => Iterable<Run> {
  const begun = new Map<Element, [Run[], Iterator<Run, unknown>]>();
  return function* (element) {
    const [read, rest] = begun.get(element) ?? [[] as Run[], runsOf(element)];
    begun.set(element, [read, rest]);
    yield* read;
    for (let next = rest.next(); !next.done; next = rest.next()) {
      read.push(next.value);
      yield next.value;
    }
  };
}

/**
 * How many words the runs have beside the wanted ones, or Infinity if they say something else.
 * A site's script adds words in elements of their own, at the start, or as numbers.
 * A word within a sentence is an edit.
 */
export function surplus(parts: Iterable<Run>[], wanted: string): number {
  const codes = wanted.toLowerCase();
  let at = 0;
  let spare = 0;
  for (const part of [...parts, [END]]) {
    for (const run of part) {
      if (!run) while (/[A-Z]/.test(wanted.charAt(at))) at += 2;
      const atRun = at;
      const spareAtRun = spare;
      for (const { code, isNumber } of run ?? []) {
        if (at >= codes.length) break;
        if (codes.startsWith(code, at)) at += 2;
        else if (isNumber || !at) spare++;
        else {
          at = atRun;
          spare = spareAtRun + (run?.length ?? 0);
          break;
        }
      }
      if (spare > SPARE) return Infinity;
      if (at >= codes.length) return spare;
    }
  }
  return Infinity;
}
