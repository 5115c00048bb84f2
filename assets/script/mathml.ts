// Writes MathML as TeX, for quoting a formula whose renderer has kept no source.
// Symbols stay the characters that they are, which GitHub typesets too.

/** The digits stand for an element's children, and a star for all of them. Any other element is just its children. */
const FORMS: Record<string, string> = {
  msub: "{0}_{1}",
  msup: "{0}^{1}",
  msubsup: "{0}_{1}^{2}",
  munder: "\\underset{1}{0}",
  mover: "\\overset{1}{0}",
  munderover: "{0}_{1}^{2}",
  mfrac: "\\frac{0}{1}",
  msqrt: "\\sqrt{*}",
  mroot: "\\sqrt[1]{0}",
  mfenced: "(*)",
  mphantom: "",
  mtext: "\\text{*}",
  mspace: "\\ ",
  mtable: "\\begin{matrix}*\\end{matrix}",
  mtr: "*\\\\",
  mtd: "*&",
  semantics: "0",
};

/** The signs that a backslash would not make plain. A hat and a tilde are accents. */
const SPELT: Record<string, string> = { "\\": "\\backslash ", "^": "ˆ", "~": "˜", "\u200b": "" };

const ALPHABETS: Record<string, string> = {
  bold: "mathbf",
  "bold-italic": "boldsymbol",
  "double-struck": "mathbb",
  fraktur: "mathfrak",
  "sans-serif": "mathsf",
  script: "mathcal",
};

export function texOfMathML(node: Element): string {
  const parts = [...node.children].map(texOfMathML);
  const all = parts.length ? parts.join("") : tokenOf(node);
  // A binomial coefficient is a fraction without its line.
  const form = parseFloat(node.getAttribute("linethickness") ?? "") === 0 ? "{0\\atop 1}" : (FORMS[node.localName] ?? "*");
  const content = node.localName === "mtr" ? all.slice(0, -1) : all; // The last cell needs no "&".
  return filledIn(form, parts, content);
}

function tokenOf(node: Element): string {
  const text = escaped(node.textContent);
  if (!node.matches("mi,mn")) return text;
  const alphabet = ALPHABETS[node.getAttribute("mathvariant") ?? ""] ?? (/^[a-z]{2}/i.test(text) && "mathrm");
  return alphabet ? `\\${alphabet}{${text}}` : text;
}

export function filledIn(form: string, parts: string[], all = ""): string {
  return form.replace(/[\d*]/g, (place) => (place === "*" ? all : (parts[Number(place)] ?? "")));
}

export function escaped(text: string): string {
  return text.replace(/[{}#$%&_\\^~\u200b]/g, (sign) => SPELT[sign] ?? "\\" + sign);
}
