// Making our own elements, and telling them from the author's.

/** These match the outermost elements that we add: among the text, and in all. */
export const NOTES = ".cg-note,.cg-check,.cg-warning,.cg-orphans";
export const OURS = ".cg-chips," + NOTES;

export type Content = Node | string;

export function make(tag: string, className: string, ...children: Content[]): HTMLElement {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** An element with a tag of its own, named like its class, so that no rule for a div or a span applies. */
export function part(name: string, ...children: Content[]): HTMLElement {
  return make(name, name, ...children);
}

export function withAttributes<T extends Element>(element: T, attributes: Record<string, string>): T {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/**
 * Text that the page's renderer will leave alone, however it is set up. Renderers look for
 * delimiters within a run of text, so whatever could start one gets an element to itself.
 */
export function prose(text: string): Content[] {
  return text.split(/([$\\`@[])/).map((run, i) => (i % 2 ? make("cg-char", "", run) : run));
}

/** Adds a style sheet to the page. */
export function addStyles(css: string): void {
  try {
    // A Content-Security-Policy can forbid a style element, but not a constructed sheet.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  } catch {
    document.head.append(make("style", "", css)); // Safari before 16.4
  }
}

/** Listens ahead of the page's own handlers, and also to events that don't bubble. */
export function on<K extends keyof DocumentEventMap>(type: K, listener: (event: DocumentEventMap[K]) => void): void {
  document.addEventListener(type, listener, true);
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

/** The innermost element that matches a selector and is or holds the node. */
export function closest(node: Node, selector: string): Element | undefined {
  return (node instanceof Element ? node : node.parentElement)?.closest(selector) ?? undefined;
}

/** The outermost element that matches a selector and is or holds the node. */
export function outermost(node: Node, selector: string): Element | undefined {
  return lineage(node)
    .filter((e) => e.matches(selector))
    .pop();
}

/** The text nodes in an element that are not blank. */
export function* words(element: Element): Generator<Text, undefined> {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode as Text;
    if (node.data.trim()) yield node;
  }
}

export function rangeAround(node: Node): Range {
  const range = new Range();
  range.selectNode(node);
  return range;
}

/** How and when the browser came to this document. */
export function navigationTiming(): PerformanceNavigationTiming | undefined {
  return performance.getEntriesByType("navigation")[0] as PerformanceNavigationTiming | undefined;
}

/** The result is inert: it runs nothing and loads nothing. */
export function parse(html: string): Element {
  return new DOMParser().parseFromString(html, "text/html").body;
}
