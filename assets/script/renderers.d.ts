// The parts of KaTeX and MathJax that we use. Before MathJax loads, its global holds only the page's settings.

interface Window {
  MathJax?: MathJax;
  katex?: KaTeX;
}

interface KaTeX {
  render(tex: string, into: Element, options: object): void;
}

interface MathJax {
  Hub?: MathJaxHub;
  typesetPromise?(elements: Element[]): Promise<void>;
  startup?: {
    promise?: Promise<void>;
    document?: {
      math: Iterable<MathItem>;
      inputJax: { findTeX?: { options: Record<"inlineMath" | "displayMath", [string, string][]> } }[];
    };
  };
}

/** MathJax 2. */
interface MathJaxHub {
  Queue(call: unknown[]): void;
}

interface MathItem {
  math: string;
  typesetRoot: Element | null;
}
