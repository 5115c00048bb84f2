// Recovers the TeX of a formula from what a renderer made of it.

import { parse } from "./dom";
import { texOfKaTeX } from "./katex";
import { texOfMathML } from "./mathml";

/** The outer element of a formula under KaTeX, MathJax 3 and 4, MathJax 2, the browser itself, and a site's own script. */
export const FORMULA = ".katex,mjx-container,[id^=MathJax-Element-][id$=-Frame],math,[data-tex]";

/** A formula's TeX without its delimiters, or nothing if the renderer has kept none. */
export function sourceOf(formula: Element): string | undefined {
  const source = formula.getAttribute("data-tex") ?? scriptOf(formula)?.textContent ?? mathItem(formula)?.math;
  // MathJax also takes MathML as its source.
  if (source && !source.includes("<math")) return source;
  return annotation(source ? parse(source) : formula) || undefined;
}

/** A formula's TeX, which is written anew from its markup if the renderer has kept none. */
export function texOf(formula: Element): string | undefined {
  const source = sourceOf(formula);
  if (source) return source;
  const mathML = formula.matches("math") ? formula : formula.querySelector("math");
  if (mathML) return texOfMathML(mathML);
  return formula.matches(".katex") ? texOfKaTeX(formula) : undefined;
}

/** Whether an element is a formula of MathJax's that the page's file has already. */
export function wasTypesetBeforehand(element: Element): boolean {
  return element.localName === "mjx-container" && !mathItem(element);
}

export function isDisplayed(formula: Element): boolean {
  const DISPLAYED = "[display=true],[display=block],.katex-display>*";
  return formula.matches(DISPLAYED) || !!formula.querySelector(DISPLAYED) || !!scriptOf(formula)?.matches("[type*=display]");
}

/** MathJax 2 keeps the source in a script beside the formula. */
function scriptOf(formula: Element): Element | null {
  const id = /^(MathJax.*)-Frame/.exec(formula.id)?.[1];
  return id ? document.getElementById(id) : null;
}

const mathItems = new WeakMap<Element, MathItem>();

/** MathJax 3 keeps the source in no node, but in one list for the page. */
function mathItem(formula: Element): MathItem | undefined {
  if (formula.localName === "mjx-container" && !mathItems.has(formula)) {
    for (const item of window.MathJax?.startup?.document?.math ?? []) {
      if (item.typesetRoot) mathItems.set(item.typesetRoot, item);
    }
  }
  return mathItems.get(formula);
}

function annotation(formula: Element): string | null | undefined {
  return (
    (formula.querySelector("math") ?? formula).getAttribute("alttext") ??
    formula.querySelector("annotation[encoding*=tex i]")?.textContent ??
    formula.querySelector("[data-latex]")?.getAttribute("data-latex")
  );
}
