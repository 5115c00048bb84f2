// Typesets the formulas on cg's own pages, which have no renderer of the author's.
// KaTeX is loaded when the first formula appears. Without it they stay as TeX.

export {};

/** The folder that KaTeX is loaded from, or "" for none. */
declare const KATEX_URL: string;
declare const KATEX_SCRIPT_HASH: string;
declare const KATEX_STYLE_HASH: string;

/** macros.json: the site's sets of macros, and which of them each page has. */
interface Macros {
  sets?: Record<string, string>[];
  pages?: Record<string, number[]>;
}

/** How long to typeset before the browser may draw and scroll. */
const TURN_MS = 30;

/** How long the browser gets to draw the formulas in view, once it has their fonts, before it is given the rest. */
const SHOW_MS = 200;

const macrosURL = document.currentScript?.dataset.macros;
const seen = new WeakSet<Element>();
let loading: Promise<[Macros, boolean, boolean]> | undefined;

/** Resolves to whether the file came, and was the one expected. */
function load(element: HTMLScriptElement | HTMLLinkElement, integrity: string): Promise<boolean> {
  return new Promise((resolve) => {
    const settle = (event: Event): void => {
      resolve(event.type === "load");
    };
    document.head.append(Object.assign(element, { integrity, crossOrigin: "anonymous", referrerPolicy: "no-referrer", onload: settle, onerror: settle }));
  });
}

async function fetchMacros(): Promise<Macros> {
  try {
    return macrosURL ? ((await (await fetch(macrosURL)).json()) as Macros) : {};
  } catch {
    return {};
  }
}

/** Puts the nearest that KaTeX has in place of the environments that only MathJax and LaTeX know. */
function forKaTeX(tex: string): string {
  return tex
    .replace(/\\begin\{eqnarray\*?\}/g, "\\begin{darray}{rcl}")
    .replace(/\\end\{eqnarray\*?\}/g, "\\end{darray}")
    .replace(/\\(begin|end)\{(multline|displaymath)\*?\}/g, "\\$1{gathered}")
    .replace(/\\(begin|end)\{flalign\*?\}/g, "\\$1{aligned}");
}

function typeset(span: HTMLElement, macros: Macros): void {
  const page = span.closest<HTMLElement>("[data-page]")?.dataset.page ?? "";
  const output = document.createElement("span");
  try {
    window.katex?.render(forKaTeX(span.textContent.replace(/^\\[([]|\\[)\]]$/g, "")), output, {
      displayMode: span.classList.contains("cg-display"),
      macros: Object.fromEntries((macros.pages?.[page] ?? []).flatMap((set) => Object.entries(macros.sets?.[set] ?? {}))),
      strict: false,
      maxSize: 20,
    });
    span.replaceChildren(output);
  } catch {
    // TeX that KaTeX doesn't know reads better as it is than as an error.
  }
}

function inView(span: Element): boolean {
  const { top, bottom } = span.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

async function typesetNew(): Promise<void> {
  const spans = [...document.querySelectorAll<HTMLElement>(".cg-math")].filter((span) => !seen.has(span));
  if (!spans.length) return;
  for (const span of spans) seen.add(span);
  const [macros, hasScript, hasStyle] = await (loading ??= Promise.all([
    fetchMacros(),
    load(Object.assign(document.createElement("script"), { src: KATEX_URL + "katex.min.js" }), KATEX_SCRIPT_HASH),
    load(Object.assign(document.createElement("link"), { rel: "stylesheet", href: KATEX_URL + "katex.min.css" }), KATEX_STYLE_HASH),
  ]));
  if (!hasScript || !hasStyle) return;
  const first = new Set(spans.filter(inView));
  await typesetInTurns([...first], macros);
  // Measuring lays them out, and only that asks for their fonts.
  if ([...first].some(inView)) await document.fonts.ready.then(() => pause(SHOW_MS));
  await typesetInTurns(spans.filter((span) => !first.has(span)), macros);
}

async function typesetInTurns(spans: HTMLElement[], macros: Macros): Promise<void> {
  let turnEnds = performance.now() + TURN_MS;
  for (const span of spans) {
    typeset(span, macros);
    if (performance.now() < turnEnds) continue;
    await pause(0);
    turnEnds = performance.now() + TURN_MS;
  }
}

function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

function holdsFormula(node: Node): boolean {
  return node instanceof Element && (node.matches(".cg-math") || !!node.querySelector(".cg-math"));
}

if (KATEX_URL) {
  new MutationObserver((changes) => {
    if (changes.some(({ addedNodes }) => [...addedNodes].some(holdsFormula))) void typesetNew();
  }).observe(document, { childList: true, subtree: true });
  void typesetNew();
}
