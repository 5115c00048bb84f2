// A hash comes from a formula's TeX, so nothing needs typesetting. A page that asks for KaTeX or
// MathJax gets a stand-in that keeps the TeX, whether or not the real one could have been loaded.

interface MathItem {
  math: string;
  typesetRoot: Element | null;
  start: { delim?: string };
  end: { delim?: string };
}

interface MathJax {
  startup?: { ready?(): void; pageReady?(): unknown; document?: { math?: Iterable<MathItem> } };
}

const globals = window as { MathJax?: MathJax };

/** A formula as KaTeX writes it, without all that is only for the eye. */
function formula(tex: unknown, display = false): string {
  const text = String(tex).replace(/&/g, "&amp;").replace(/</g, "&lt;");
  const html = `<span class="katex"><math><semantics><annotation encoding="application/x-tex">${text}</annotation></semantics></math></span>`;
  return display ? `<span class="katex-display">${html}</span>` : html;
}

const nothing = () => undefined;

function katex(): void {
  const renderToString = (tex: unknown, options?: { displayMode?: boolean }) => formula(tex, options?.displayMode);
  const render = (tex: unknown, into: Element, options?: object) => void (into.innerHTML = renderToString(tex, options));
  Object.assign(window, { katex: { render, renderToString, __defineMacro: nothing, ParseError: class extends Error {} }, renderMathInElement: nothing });
}

/** Has every member that it lacks: a function that does nothing, and has every member in turn. */
export function obliging<T extends object>(known: T): T {
  return new Proxy(known, {
    get: (target, name): unknown => (name in target || name === "then" || typeof name === "symbol" ? Reflect.get(target, name) : obliging(nothing)),
  });
}

/** Runs one of MathJax 2's callbacks: a function, or a list that starts with one. */
function callBack(callback: unknown): void {
  const [first, ...args] = [callback].flat();
  if (typeof first === "function") Reflect.apply(first, undefined, args);
}

function mathJax(): void {
  const settings = globals.MathJax?.startup ?? {};
  const done = () => Promise.resolve();
  const parsed = new Promise((resolve) => {
    if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", resolve);
    else resolve(undefined);
  });
  const convert = (tex: unknown, options?: { display?: boolean }) =>
    new DOMParser().parseFromString(formula(tex, options?.display ?? true), "text/html").body.firstElementChild;
  const convertLater = (tex: unknown, options?: object) => Promise.resolve(convert(tex, options));
  const startup = obliging({ promise: parsed.then(() => settings.pageReady?.()), defaultPageReady: done, document: obliging({ math: [] }) });
  const Hub = obliging({
    Queue: (...callbacks: unknown[]) => void parsed.then(() => callbacks.forEach(callBack)),
    Register: obliging({ StartupHook: (when: string, callback: unknown) => void parsed.then(() => when === "End" && callBack(callback)) }),
  });
  const converters = { tex2chtml: convert, tex2svg: convert, tex2chtmlPromise: convertLater, tex2svgPromise: convertLater };
  globals.MathJax = obliging({ startup, Hub, typesetPromise: done, ...converters });
  settings.ready?.();
}

export const standIns = { katex, mathJax };

/** Undoes the work of a MathJax that came under another name. A KaTeX that did has left the TeX in its output. */
export function restoreTeX(): void {
  for (const { typesetRoot, start, math, end } of globals.MathJax?.startup?.document?.math ?? []) {
    if (!math.startsWith("<math")) typesetRoot?.replaceWith((start.delim ?? "") + math + (end.delim ?? ""));
  }
}
