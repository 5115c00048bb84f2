// Makes a note's text safe to put on the page. The build has cleaned the HTML, but anyone who
// can edit the branch can edit that too.

import { make, parse } from "./dom";

const ALLOWED = /^(p|br|hr|em|strong|del|code|pre|blockquote|ul|ol|li|a|table|thead|tbody|tr|th|td)$/;

/** TeX that defines something, and so could change the author's formulas, or that links, loads or styles. */
const FORBIDDEN = /\\(.?def|let|\w*(command|environment)|declare\w+|definecolor|require|setOptions|label|href|style|class|cssId|mmlToken)(?![a-z])/i;

/** The formulas that are waiting for a renderer. */
export const untypeset = new Map<HTMLElement, { tex: string; display: boolean }>();

/**
 * Text that the page's renderer will leave alone, however it is set up. Renderers look for
 * delimiters within a run of text, so whatever could start one gets an element to itself.
 */
export function prose(text: string): (Node | string)[] {
  return text.split(/([$\\`@[])/).map((part, i) => (i % 2 ? make("span", "", part) : part));
}

/** Copies what is allowed, and only the text of the rest. Returns nothing if there is nothing to show. */
export function fromHTML(html: string): (Node | string)[] | undefined {
  try {
    return html ? copyChildren(parse(html)) : undefined;
  } catch {
    return undefined; // the page requires Trusted Types
  }
}

function copyChildren(parent: Node): (Node | string)[] {
  return [...parent.childNodes].flatMap((node) => {
    if (node instanceof Text) return prose(node.data);
    if (!(node instanceof Element)) return [];
    if (node.matches(".cg-math")) return formula(node.textContent, node.matches(".cg-display"));

    const children = copyChildren(node);
    if (!ALLOWED.test(node.localName)) return children;
    const { href = "", start } = node as Partial<HTMLAnchorElement & HTMLOListElement>;
    return Object.assign(make(node.localName, "", ...children), { start }, /^(https?|mailto):/.test(href) && { href });
  });
}

function formula(delimited: string, display: boolean): HTMLElement {
  const tex = delimited.replace(/^\\[([]|\\[)\]]$/g, "");
  const source = make("code", "", ...prose(tex));
  const span = make("span", display ? "cg-math cg-display" : "cg-math", source);
  if (!FORBIDDEN.test(tex)) untypeset.set(span, { tex, display });
  return span;
}
