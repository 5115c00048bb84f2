// The line at the foot of the window that says what was done. Its HTML comes from the desk,
// which has escaped it.

import { make, part } from "./dom";

let timer = 0;

interface Extras {
  link?: string;
  warnings?: string[];
  undo?: boolean;
  kind?: "done" | "bad" | "hint";
}

export function toast(html: string, { link, undo, warnings = [], kind = "done" }: Extras = {}): HTMLElement {
  const box = make("div", { className: kind });
  box.append(...[html, ...warnings].map((innerHTML) => make("p", { innerHTML })));
  if (link) box.append(make("a", { href: link, textContent: "See it" }));
  if (undo) box.append(make("button", { type: "button", className: "undo", innerHTML: "Undo <kbd>z</kbd>", onclick: pressUndo }));
  box.append(make("button", { type: "button", textContent: "×", ariaLabel: "Dismiss", onclick: () => box.remove() }));
  part("toast").replaceChildren(box);
  clearTimeout(timer);
  if (kind !== "bad" && warnings.length === 0) timer = setTimeout(() => box.remove(), 8000);
  return box;
}

function pressUndo(): void {
  document.querySelector<HTMLElement>("#undo button")?.click();
}

export const UNREACHABLE = "The desk does not answer. If it has stopped, run <code>cg desk</code> again; what you typed is kept.";
