// Making our own elements, and telling them from the author's.

/** Matches the outermost elements that we add. */
export const OURS = ".cg-chip,.cg-note,.cg-orphans";

export function make(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** The matches of a selector among the author's elements. The build accepts selectors that browsers don't. */
export function select(selector: string | undefined): Element[] {
  try {
    return selector ? [...document.querySelectorAll(selector)].filter((e) => !e.closest(OURS)) : [];
  } catch {
    return [];
  }
}

/** The elements that are or hold a node, innermost first. */
export function lineage(node: Node | null | undefined): Element[] {
  const elements = [];
  for (; node; node = node.parentNode) {
    if (node instanceof Element) elements.push(node);
  }
  return elements;
}

/** The outermost element that matches a selector and is or holds the node. */
export function outermost(node: Node, selector: string): Element | undefined {
  return lineage(node)
    .filter((e) => e.matches(selector))
    .pop();
}

/** The result is inert: it runs nothing and loads nothing. */
export function parse(html: string): Element {
  return new DOMParser().parseFromString(html, "text/html").body;
}
