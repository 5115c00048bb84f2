// Draws one note: who wrote it and when, whether it still applies, and its text.

import { fetchJSON, fields, items, text, type Block, type Fields, type Page } from "./data";
import { make, part, prose, withAttributes, type Content } from "./dom";
import { fnv } from "./fnv";
import { here, notePlace, noteURL } from "./links";
import { fromHTML, withFormulas } from "./markup";
import { typesetNotes } from "./typeset";

const idOf = (note: Fields) => `cg-note-${text(note.id)}`;

/** A note without a block is an orphan. `about` says what it is on, where its place does not. */
export function renderNote(note: Fields, page: Page, block?: Block, about = ""): HTMLElement {
  const [kind, voice] = kindOf(note, page);
  const byline = [about, text(note.by), dateOf(note)].filter(Boolean).join(" · ");
  const head = part("cg-head", part("cg-who", part("cg-kind", voice), byline && " · ", part("cg-byline", ...prose(byline))));

  const source = text(note.text);
  const html = note.html_for === fnv(source) ? fromHTML(text(note.html)) : undefined;
  const body = part("cg-text", ...(html ?? [part("cg-plain", ...prose(source))]));
  const question = text(note.question) && part("cg-question", ...withFormulas(text(note.question)));
  const element = withAttributes(part("cg-note", head, question, body), { role: "note", "data-kind": kind });

  if (text(note.id)) {
    if (!document.getElementById(idOf(note))) element.id = idOf(note); // The page may have its statement twice.
    head.append(withAttributes(make("a", "cg-link"), { href: here(notePlace(idOf(note))), "aria-label": "Link to this note" }));
  }
  const [state, ...reason] = markOf(note, page, block);
  if (state) {
    element.dataset.stale = state;
    const mark = part("cg-mark", ...reason);
    head.append(" ", mark);
    if (text(note.changes)) mark.append(" · ", changesButton(note, head, page));
  }
  return element;
}

/** The note's kind, and what that means in a reader's words. */
function kindOf(note: Fields, { index }: Page): [kind: string, voice: string] {
  if (note.kind === "erratum") return ["erratum", "erratum from the author"];
  const isAnswer = note.kind ? note.kind === "answer" : ["author", index.maintainer?.toLowerCase()].includes(text(note.by).toLowerCase());
  if (!isAnswer) return ["reader", "reader note · not checked by the author"];
  return ["answer", note.issue === 0 ? "note from the author" : "answer from the author"];
}

/** Shows and hides what has changed, below the note's head. */
function changesButton(note: Fields, head: Element, page: Page): Element {
  const button = withAttributes(make("button", "cg-button", "what changed"), { type: "button", "aria-expanded": "false" });
  const panel = part("cg-changes");
  button.onclick = async () => {
    button.setAttribute("aria-expanded", String(!panel.isConnected));
    if (panel.isConnected) {
      panel.remove();
      return;
    }
    head.after(panel);
    const changes = items(fields(await fetchJSON(`kept/${encodeURIComponent(text(note.changes))}.json`)).changes);
    // The reader has the note's own block before their eyes, and the mark names a single cause.
    panel.replaceChildren(...changes.flatMap((change) => renderChange(change, changes.length > 1)));
    if (!panel.firstChild) panel.append("The earlier text is not available.");
    typesetNotes(page);
  };
  return button;
}

function renderChange({ title, html }: Fields, withTitle: boolean): Element[] {
  const diff = fromHTML(text(html));
  if (!diff) return [];
  return [...(withTitle ? [part("cg-title", ...withFormulas(text(title)))] : []), part("cg-diff", ...diff)];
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
  const pinned = text(note.under) || text(note.hash);
  if (!pinned) return text(note.rev) !== "" && text(note.rev) < (block.home ?? page.index).rev;
  const { hash } = note.key === block.key ? block : (block.home ?? block);
  const isOfSameReading = pinned.split(":")[0] === hash.split(":")[0];
  return isOfSameReading && pinned !== hash;
}

function causes(note: Fields, page: Page): Content[] {
  return items(note.because).flatMap(({ key, title, href, via, or_behind }, i) => {
    // A key says nothing to a reader.
    const label = withFormulas((title !== key && text(title)) || "a passage that it cited");
    const cause = text(href) ? [withAttributes(make("a", "", ...label), { href: page.root + text(href) })] : label;
    const remarks = [or_behind && "or something it rests on", text(via) && `through ${text(via)}`, !text(href) && "removed"].filter(Boolean).join(", ");
    return [i ? ", " : ": ", ...cause, ...withFormulas(remarks && ` (${remarks})`)];
  });
}

/** The line that tells a reader of errata that stand elsewhere. */
export function renderWarning(lead: string, errata: Fields[], page: Page): HTMLElement {
  const firstOfEach = errata.filter((note, i) => errata.findIndex(({ key }) => key === note.key) === i);
  const links = firstOfEach.flatMap((note, i) => {
    const link = make("a", "", ...withFormulas(text(note.block_title) || "a statement"));
    return [i ? ", " : "", withAttributes(link, { href: noteURL(page, text(note.page), idOf(note)) })];
  });
  return withAttributes(part("cg-warning", lead, ...links), { role: "note" });
}

/** The badge of one of the author's checks, if it has earned one. */
export function renderCheck(check: Fields): HTMLElement[] {
  const by = text(check.by) && ` with ${text(check.by)}`;
  const state = text(check.state);
  if (check.stale === "orphaned" || (state !== "proven" && state !== "stale")) return [];
  const words = state === "stale" ? ["checked for an earlier version"] : [`checked${by}`, dateOf(check)];
  return [withAttributes(part("cg-check", ...prose(words.filter(Boolean).join(" · "))), { "data-state": state })];
}
