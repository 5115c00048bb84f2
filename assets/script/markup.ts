// Makes a note's text safe to put on the page. The build has cleaned the HTML, but anyone who
// can edit the branch can edit that too.

import { make, parse, part, prose, type Content } from "./dom";
import { segments, type Formula } from "./segments";

const ALLOWED = "p,hr,pre,code,blockquote,ul,ol,li,a,table,thead,tbody,tr,th,td,br,em,strong,del,ins,details,summary";

/** Matches the name of a command that outlives its formula or reaches outside it. */
const UNSAFE = new RegExp(UNSAFE_TEX);

/** The formulas that are waiting for a renderer. */
export const untypeset = new Map<HTMLElement, Formula>();

/** All the formulas of notes, for quoting them. */
export const noteFormulas = new WeakMap<Element, Formula>();

/** Plain text, with its formulas ready to be typeset. */
export function withFormulas(text: string): Content[] {
  return segments(text).flatMap((segment) => (typeof segment === "string" ? prose(segment) : formula(segment)));
}

/** Copies what is allowed, and only the text of the rest. Returns nothing if there is nothing to show. */
export function fromHTML(html: string): Content[] | undefined {
  try {
    return html ? copyChildren(parse(html)) : undefined;
  } catch {
    return undefined; // the page requires Trusted Types
  }
}

function copyChildren(parent: Node): Content[] {
  return [...parent.childNodes].flatMap((node) => {
    if (node instanceof Text) return prose(node.data);
    if (!(node instanceof Element)) return [];
    if (node.matches(".cg-math")) {
      return formula({ tex: node.textContent.replace(/^\\[([]|\\[)\]]$/g, ""), display: node.matches(".cg-display") });
    }

    const children = copyChildren(node);
    if (!node.matches(ALLOWED)) return children;
    const { href = "", start } = node as Partial<HTMLAnchorElement & HTMLOListElement>;
    return Object.assign(make(node.localName, "", ...children), { start }, /^(https?|mailto):/.test(href) && { href });
  });
}

function formula({ tex, display }: Formula): HTMLElement {
  const element = part("cg-math", make("code", "", ...prose(tex)));
  element.classList.toggle("cg-display", display);
  const isUnsafe = tex.match(/\\[a-z]+|\\[^]/gi)?.some((command) => UNSAFE.test(command));
  noteFormulas.set(element, { tex, display });
  if (!isUnsafe) untypeset.set(element, { tex, display });
  return element;
}
