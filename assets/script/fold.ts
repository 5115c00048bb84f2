// Tells whether a proof is folded, and opens folds as a reader would.

import type { Block } from "./data";
import { lineage, OURS, select, words } from "./dom";
import { FORMULA } from "./formulas";
import { hides, isVisible } from "./geometry";

/** The most characters that the title of a fold has. */
const TITLE = 80;

/** The first hidden words of a block that is hidden, or of a proof that shows no more than its title. */
export function foldedPart(element: Element, { kind }: Block): Node | undefined {
  const mayFold = /proof|step|solution/.test(kind);
  if (!mayFold) return isVisible(element) ? undefined : element;
  let first;
  let seen = 0;
  let unseen = 0;
  for (const text of words(element)) {
    if (text.parentElement?.closest(`script,style,${FORMULA},${OURS}`)) continue;
    const { length } = text.data.trim();
    if (isVisible(text)) seen += length;
    else {
      first ??= text;
      unseen += length;
    }
    if (seen > TITLE) return undefined;
  }
  return unseen > seen ? first : undefined;
}

/**
 * Opens the folds around a node, through the page's own controls, so that their arrows turn too.
 * A press would close what is still opening. So a control is pressed only once, and a fold that
 * the page has set in motion counts as pressed.
 */
export function unfold(node: Node, pressed: Set<Element>): void {
  for (const element of lineage(node).reverse()) {
    if (element instanceof HTMLDetailsElement && !element.querySelector("summary")?.contains(node)) element.open = true;
    if (!hides(element)) continue;
    if (element.getAnimations().some(({ playState }) => playState === "running")) {
      pressed.add(element);
      return;
    }
    const control = controlOf(element);
    if (control instanceof HTMLElement && !pressed.has(control)) {
      pressed.add(control);
      control.click();
    }
  }
}

/** The control that names a fold, or else the title that stands before it. */
function controlOf(fold: Element): Element | undefined {
  const id = CSS.escape(fold.id);
  const named = id && select(`[aria-controls~="${id}"],[data-bs-target="#${id}"],[data-target="#${id}"],[data-bs-toggle][href="#${id}"]`)[0];
  if (named) return named;
  let title = fold.previousElementSibling;
  while (title && hides(title)) title = title.previousElementSibling;
  return title?.matches("a[href]") ? undefined : (title ?? undefined);
}
