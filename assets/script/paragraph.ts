// Finds the paragraph or display that a node lies in, and tells a page's text from its menus.

import { closest, lineage, outermost, words } from "./dom";
import { ADDED } from "./extent";
import { FORMULA, isDisplayed, sourceOf } from "./formulas";

export const INLINE = "a,abbr,b,bdi,cite,code,del,dfn,em,font,i,img,ins,kbd,label,mark,q,s,samp,small,span,strong,sub,sup,time,u,var";

/** What is no part of a page's text, whatever it holds. */
export const MENUS = [
  "nav,menu,select,textarea,[role=navigation],[role^=menu],[role=toolbar],[role=search],[role=banner],[role=contentinfo]",
  ":is(header,footer):not(:is(main,article,section,[role=main]) *)",
].join();

/** The most characters that a display has beside its formula, such as its number. */
const BESIDE_DISPLAY = 12;

/** The characters of a paragraph that name it. */
const NAME = 40;

function containerOf(node: Node | null): Element | undefined {
  return lineage(node).find((element) => !element.matches(INLINE));
}

function displayAround(node: Node): Element | undefined {
  const formula = outermost(node, FORMULA);
  return formula && isDisplayed(formula) ? formula : undefined;
}

/** The text nodes of an element that are in no formula. */
export function proseIn(element: Element): Text[] {
  return [...words(element)].filter((text) => !closest(text, `${FORMULA},script,style,.MathJax_Preview,.cg-note`));
}

export function proseLength(element: Element): number {
  return proseIn(element).reduce((sum, text) => sum + text.length, 0);
}

/** A display is a paragraph of its own, with the element that holds it and its number. */
export function paragraphOf(node: Node): Element | undefined {
  const formula = outermost(node, FORMULA);
  const container = containerOf(formula ? formula.parentNode : node);
  if (!container || !formula || !isDisplayed(formula)) return container;
  const isItsOwn = proseLength(container) <= BESIDE_DISPLAY;
  return isItsOwn ? container : lineage(formula).find((element) => element.parentNode === container);
}

/** The last node of a paragraph that has no element to itself, as loose text between others has not. */
export function endOfLoose(paragraph: Element, node: Node): ChildNode | undefined {
  const children = [...paragraph.childNodes];
  const isApart = (child: Node) => child instanceof Element && !child.matches(`${INLINE},${ADDED},${FORMULA},br,script`);
  if (paragraph.matches("p") || paragraph === displayAround(node) || !children.some(isApart)) return undefined;
  const rest = children.slice(children.findIndex((child) => child.contains(node)));
  const apart = rest.findIndex(isApart);
  return apart < 0 ? rest.at(-1) : rest[apart - 1];
}

/** What pointing at a node offers: a display, or outside a statement any paragraph that is not there to be pressed. */
export function passageAt(node: Node, inProse: boolean): Element | undefined {
  const paragraph = paragraphOf(node);
  if (displayAround(node)) return paragraph;
  if (!inProse || !paragraph || paragraph.matches("body,svg *,summary,button") || getComputedStyle(paragraph).cursor === "pointer") return undefined;
  const holdsText = [...paragraph.childNodes].some((child) => (child instanceof Text || (child instanceof Element && child.matches(INLINE))) && child.textContent.trim());
  return holdsText ? paragraph : undefined;
}

/** Whether a node is in a menu: by the markup, or as a list of links in an aside or outside the page's main element. */
export function isInMenu(node: Node): boolean {
  if (closest(node, MENUS + ",button")) return true;
  const list = closest(node, "aside") ?? (closest(node, "main,article,[role=main],p") ? undefined : closest(node, "ul,ol"));
  if (!list) return false;
  const texts = proseIn(list);
  return texts.filter((text) => closest(text, "a[href],button")).length > 0.8 * texts.length;
}

/** A display is named by its number, and a paragraph by its first words. */
export function nameOfPassage(passage: Element): string {
  const formula = passage.matches(FORMULA) ? passage : passage.querySelector(FORMULA);
  const prose = proseIn(passage).map((text) => text.data).join(" ").replace(/\s+/g, " ").trim();
  if (formula && isDisplayed(formula) && prose.length <= BESIDE_DISPLAY) {
    const tag = /\\tag\*?\{([^{}]*)/.exec(sourceOf(formula) ?? "")?.[1];
    const number = (tag ?? (prose || formula.querySelector(".tag,mlabeledtr>*")?.textContent))?.replace(/[^\w.-]/g, "");
    return number ? `Equation (${number})` : "this formula";
  }
  return prose.length > NAME ? `“${prose.slice(0, NAME).replace(/ \S*$/, "")}…”` : `“${prose}”`;
}
