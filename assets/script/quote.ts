// Turns a selection into the text that a comment quotes.

import { OURS, outermost } from "./dom";
import { extent } from "./extent";
import { FORMULA, texOf } from "./formulas";

/** More than a link can carry. Stopping there keeps "select all" quick. */
const ENOUGH = 4000;

const UNQUOTED = `${OURS},.MathJax_Preview,.headerlink,button`;

/** The selected part of a block, a line for each paragraph. A formula is taken whole or not at all. */
export function quote(selection: Range, block: Element): string {
  const bounds = extent(block);
  let text = "";

  const visit = (node: Node): void => {
    if (text.length > ENOUGH || !selection.intersectsNode(node) || !bounds.intersectsNode(node)) return;
    if (node instanceof Text) {
      const start = node === selection.startContainer ? selection.startOffset : 0;
      const end = node === selection.endContainer ? selection.endOffset : undefined;
      text += node.data.slice(start, end).replace(/\s+/g, " ");
    } else if (node instanceof Element && !node.matches(UNQUOTED)) {
      const { display, visibility } = getComputedStyle(node);
      if (display === "none" || visibility === "hidden") return;
      if (node.matches(FORMULA)) text += texOf(node);
      else if (node.matches("img")) text += node.alt;
      else {
        const gap = node.matches("br") || /^(block|list|table)/.test(display) ? "\n" : "";
        text += gap + (node.matches("sup") ? "^" : node.matches("sub") ? "_" : "");
        node.childNodes.forEach(visit);
        text += gap;
      }
    }
  };

  const top = selection.commonAncestorContainer;
  visit(outermost(top, `${FORMULA},${OURS}`) ?? top);
  return text
    .replace(/[\ud800-\udfff]/gu, "") // half a character, which no URL can hold
    .replace(/ +/g, " ")
    .replace(/ ?\n\s*/g, "\n")
    .trim();
}
