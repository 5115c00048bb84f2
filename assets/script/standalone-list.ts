// Runs in the page that lists all notes, before its formulas are typeset. It filters them.
// That page is as old as the last deploy, and notes.json may have been edited on the branch
// since: what it no longer has must go.

import { fnv } from "./fnv";

interface Stored {
  id?: unknown;
  text?: unknown;
  question?: unknown;
}

/** A phone shows contents of more pages than this folded, so that the notes are in sight. */
const SHORT_CONTENTS = 6;

const input = document.querySelector("input");

function all(selector: string, within: ParentNode = document): HTMLElement[] {
  return [...within.querySelectorAll<HTMLElement>(selector)];
}

/** As a keyboard has it, so that "etale" finds "Étale", and "Levy-Ito's" finds "Lévy–Itô’s". */
function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\p{M}\u00ad]/gu, "")
    .replace(/[\p{Pd}\u2212]+/gu, "-")
    .replace(/[\u2018\u2019\u02bc]/g, "'")
    .replace(/[\u201c\u201d]/g, '"')
    .toLowerCase();
}

/** What the filter searches for a note: its words and TeX, under the titles of its block and page. */
function wordsOf(article: HTMLElement): string {
  const titles = [article.closest("section")?.querySelector("h2"), article.parentElement?.querySelector("h3")];
  const parts = [...titles, ...all(".about, .mark, .question, .text", article)].flatMap((part) => [...(part?.childNodes ?? [])]);
  return fold(parts.filter((node) => !(node instanceof Element && node.matches(".about > a"))).map((node) => node.textContent).join(" "));
}

const words = new Map(all("article").map((article) => [article, wordsOf(article)]));

function filter(): void {
  const wanted = fold(input?.value ?? "").split(/\s+/);
  for (const [article, has] of words) article.hidden = !wanted.every((word) => has.includes(word));
  const shownIn = (within: ParentNode): number => all("article:not([hidden])", within).length;
  for (const group of all("section, .block")) group.hidden = !shownIn(group);
  const entries = all("nav li");
  all("section").forEach((section, i) => {
    entries[i]?.toggleAttribute("hidden", Boolean(section.hidden));
    entries[i]?.querySelector(".count")?.replaceChildren(String(shownIn(section)));
  });
  const total = `${String(words.size)} ${words.size === 1 ? "note" : "notes"}`;
  document.querySelector("output")?.replaceChildren(wanted.join("") ? `${String(shownIn(document))} of ${total}` : total);
}

/** Shows a text plainly in the place of one that it has replaced. */
function showEdited(article: HTMLElement, element: HTMLElement, text: unknown): void {
  element.textContent = typeof text === "string" ? text : "";
  element.classList.add("plain");
  words.set(article, wordsOf(article));
}

async function prune(): Promise<void> {
  const response = await fetch("notes.json", { cache: "no-cache" });
  const file = (await response.json()) as Record<string, Stored[]>;
  const notes = new Map(Object.values(file).flatMap((list) => list.map((note) => [note.id, note])));
  for (const article of all("article")) {
    const note = notes.get(article.dataset.id);
    if (!note) {
      article.remove();
      words.delete(article);
      continue;
    }
    for (const body of all(".text", article)) {
      if (fnv(String(note.text)) !== article.dataset.for) showEdited(article, body, note.text);
    }
    for (const question of all(".question", article)) {
      if (note.question !== question.dataset.for) showEdited(article, question, note.question);
    }
  }
  filter();
}

/** What is too wide for the screen scrolls sideways, and so has to be in reach of the keyboard. */
const widths = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", "0");
  }
});
for (const pane of all(".text, .changes > div, table, pre, .cg-display")) widths.observe(pane);

const isNarrow = !matchMedia("(min-width: 62rem)").matches;
if (isNarrow && all("nav li").length > SHORT_CONTENTS) document.querySelector("nav details")?.removeAttribute("open");
input?.removeAttribute("hidden");
input?.addEventListener("input", filter);
prune().catch(() => {
  // Opened from disk, or offline: the list stays as it was deployed.
});
