// Draws one note: who wrote it and when, whether it still applies, and its text.

import { fetchJSON, fields, items, text, type Block, type Fields, type Page } from "./data";
import { make, part, prose, withAttributes, type Content } from "./dom";
import { fnv } from "./fnv";
import { encodePath, here } from "./links";
import { fromHTML, withFormulas } from "./markup";
import { typesetNotes } from "./typeset";

/** A note without a block is an orphan. */
export function renderNote(note: Fields, page: Page, block?: Block): HTMLElement {
  const by = text(note.by);
  const maintainer = page.index.maintainer?.toLowerCase();
  const isAnswer = note.kind ? note.kind === "answer" : ["author", maintainer].includes(by.toLowerCase());
  const authors = note.issue === 0 ? "note from the author" : "answer from the author";
  const kind = part("cg-kind", isAnswer ? authors : "reader note · not checked by the author");
  const byline = [by, dateOf(note)].filter(Boolean).join(" · ");
  const head = part("cg-head", part("cg-who", kind, byline && " · ", part("cg-byline", ...prose(byline))));

  const source = text(note.text);
  const html = note.html_for === fnv(source) ? fromHTML(text(note.html)) : undefined;
  const body = part("cg-text", ...(html ?? [part("cg-plain", ...prose(source))]));
  const question = text(note.question) && part("cg-question", ...withFormulas(text(note.question)));
  const element = withAttributes(part("cg-note", head, question, body), { role: "note", "data-kind": isAnswer ? "answer" : "reader" });

  if (text(note.id)) {
    element.id = `cg-note-${text(note.id)}`;
    head.append(withAttributes(make("a", "cg-link"), { href: here("#" + encodePath(element.id)), "aria-label": "Link to this note" }));
  }
  const [state, ...reason] = markOf(note, page, block);
  if (state) {
    element.dataset.stale = state;
    const mark = part("cg-mark", ...reason);
    head.append(" ", mark);
    if (text(note.changes)) mark.append(" · ", changesButton(text(note.changes), head, page));
  }
  return element;
}

/** Shows and hides the kept file of that name, below the note's head. */
function changesButton(name: string, head: Element, page: Page): Element {
  const button = withAttributes(make("button", "cg-button", "what changed"), { type: "button", "aria-expanded": "false" });
  const panel = part("cg-changes");
  const toggle = async (): Promise<void> => {
    button.setAttribute("aria-expanded", String(!panel.isConnected));
    if (panel.isConnected) {
      panel.remove();
      return;
    }
    head.after(panel);
    const file = fields(await fetchJSON(`kept/${encodeURIComponent(name)}.json`));
    panel.replaceChildren(...items(file.changes).flatMap(({ title, html }) => [part("cg-title", ...withFormulas(text(title))), part("cg-diff", ...(fromHTML(text(html)) ?? []))]));
    if (!panel.firstChild) panel.append("The earlier text is not available.");
    typesetNotes(page);
  };
  button.onclick = toggle;
  return button;
}

function dateOf({ date }: Fields): string {
  return text(date).slice(0, 10);
}

/** The note's state, and what that means in a reader's words. */
function markOf(note: Fields, page: Page, block: Block | undefined): [state?: string, ...reason: Content[]] {
  if (!block) return ["orphaned", ...withFormulas(`written for ${text(note.block_title) || "a passage"}, which is no longer on this page`)];
  if (hasChanged(note, page, block)) return ["changed", "written for an earlier version"];
  if (note.stale === "upstream") return ["upstream", "something this rests on has changed", ...causes(note, page)];
  return [];
}

/** The build marks notes, but one may have been put on the branch by hand since. */
function hasChanged(note: Fields, page: Page, block: Block): boolean {
  if (note.stale === "changed") return true;
  if (text(note.hash)) return note.hash !== block.hash;
  return text(note.rev) !== "" && text(note.rev) < page.index.rev;
}

function causes(note: Fields, page: Page): Content[] {
  return items(note.because).flatMap(({ key, title, href, via, or_behind }, i) => {
    // A key says nothing to a reader, and an earlier build gave it as the title of what had gone.
    const name = withFormulas(title === key ? "" : text(title));
    const label = name.length ? name : ["a passage that it cited"];
    const cause = text(href) ? [withAttributes(make("a", "", ...label), { href: page.root + text(href) })] : label;
    const remarks = [or_behind && "or something it rests on", text(via) && `through ${text(via)}`, !text(href) && "removed"].filter(Boolean).join(", ");
    return [i ? ", " : ": ", ...cause, ...withFormulas(remarks && ` (${remarks})`)];
  });
}

/** The badge of one of the author's checks, if it has earned one. */
export function renderCheck(check: Fields): HTMLElement[] {
  const by = text(check.by) && ` with ${text(check.by)}`;
  const state = text(check.state);
  if (state !== "proven" && state !== "stale") return [];
  const words = state === "stale" ? ["checked for an earlier version"] : [`checked${by}`, dateOf(check)];
  return [withAttributes(part("cg-check", ...prose(words.filter(Boolean).join(" · "))), { "data-state": state })];
}
