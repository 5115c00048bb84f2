// Writes KaTeX's HTML as TeX, for quoting a formula that has neither its source nor MathML. The Go package
// formula reads the same markup. Whatever is not on the base line is in a stack, whose rows go from the bottom up.

import { escaped, filledIn } from "./mathml";

/** The forms of a stack by its selector and its number of rows. The first that fits counts. */
const STACKS: [selector: string, rows: number, form: string][] = [
  [".mfrac>*", 3, "\\frac{2}{0}"],
  [".mfrac>*", 2, "{1\\atop 0}"],
  [".msupsub>*", 2, "_{0}^{1}"],
  [".msupsub>.vlist-t2", 1, "_{0}"],
  [".msupsub>*", 1, "^{0}"],
  [".root>*", 1, "{}^{0}"],
  [".op-limits>*", 3, "{1}_{0}^{2}"],
  [".op-limits>.vlist-t2,.munder>*", 2, "\\underset{0}{1}"],
  [".op-limits>*,.mover>*,.accent>*", 2, "\\overset{1}{0}"],
  [".sqrt>*", 2, "\\sqrt{0}"],
  [".overline>*", 2, "\\overline{0}"],
  [".underline>*", 2, "\\underline{1}"],
];

const UNREADABLE = "\\text{[…]}";

/** The classes that are named after the command for their alphabet. */
const ALPHABET = /\b(math(bb|bf|cal|frak|rm|scr|sf|tt)|boldsymbol)\b/;

/** KaTeX's fonts draw this character over the sign after it. */
const SLASH = "\ue020";

export function texOfKaTeX(node: Node): string {
  if (!(node instanceof Element)) return escaped(node.textContent ?? "").replace(SLASH, "\\not ");
  if (node.matches(".tag,[style*='color:transparent'],[style*='color: transparent']")) return "";
  if (node.matches(".mtable")) return table(node);
  if (node.matches(".vlist-t")) {
    const rows = rowsOf(node);
    const stack = STACKS.find(([selector, count]) => rows.length === count && node.matches(selector));
    return stack ? filledIn(stack[2], rows) : UNREADABLE;
  }
  const content = [...node.childNodes].map(texOfKaTeX).join("");
  const alphabet = ALPHABET.exec(node.classList.value)?.[0];
  if (node.childElementCount) return content;
  if (node.matches(".text>.mord:not([class*=math])")) return `\\text{${content}}`;
  if (node.matches(".mop") && /^\w\w/.test(content)) return `\\operatorname{${content}}`;
  return alphabet ? `\\${alphabet}{${content}}` : content;
}

function rowsOf(stack: Element): string[] {
  return [...(stack.querySelector(".vlist")?.children ?? [])].map(texOfKaTeX);
}

/** A table's columns are stacks that list their rows from the top down. */
function table(node: Element): string {
  const columns = [...node.querySelectorAll(":scope>*>.vlist-t")].map(rowsOf);
  const [first = []] = columns;
  if (columns.some((column) => column.length !== first.length)) return UNREADABLE; // Nothing says which rows lack a cell.
  const rows = first.map((_, row) => columns.map((column) => column[row]).join("&"));
  return `\\begin{matrix}${rows.join("\\\\")}\\end{matrix}`;
}
