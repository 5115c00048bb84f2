// Shows the desk's pages without loading them anew, and keeps the one that shows up to date.

import { make, part, subject, visible } from "./dom";
import { follow } from "./fragments";
import { toast, UNREACHABLE } from "./toast";
import { markUnsent, restore } from "./typed";

/** Counts the pages asked for, so that a slow one does not replace a later one. */
let asked = 0;

async function fetchPage(url: string, fresh: boolean): Promise<Document> {
  const response = await fetch(url, { headers: fresh ? {} : { "Desk-Reuse": "1" } });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  noteSources(page);
  if (response.ok) return page;
  throw new Error(page.querySelector("#fault p")?.innerHTML ?? UNREACHABLE);
}

export async function show(url: string, { fresh = false, push = false } = {}): Promise<void> {
  const turn = ++asked;
  part("pane").ariaBusy = "true";
  try {
    const page = await fetchPage(url, fresh);
    if (turn !== asked) return;
    history[push ? "pushState" : "replaceState"](null, "", url);
    replace(page);
  } catch (error) {
    part("pane").ariaBusy = null;
    toast(error instanceof Error && error.name === "Error" ? error.message : UNREACHABLE, { kind: "bad" });
  }
}

function replace(page: Document): void {
  const { scrollTop: listed = 0 } = document.getElementById("rows") ?? {};
  const { scrollTop: read } = part("pane");
  const [list, scope] = [document.getElementById("list")?.ariaLabel, subject()?.dataset.scope];
  document.title = page.title;
  keepRows(page);
  part("desk").replaceWith(page.getElementById("desk") ?? "");
  if (list === document.getElementById("list")?.ariaLabel) document.getElementById("rows")?.scrollTo(0, listed);
  arrive(scope && scope === subject()?.dataset.scope ? read : undefined);
}

/** Readies a page that has just come. Given a place in the pane, it stays there. */
export function arrive(place?: number): void {
  const pane = part("pane");
  // The first of a list is open unasked, and has to stay open when the list changes.
  if (subject() && visible(pane) && !part("desk").matches(".chosen")) history.replaceState(null, "", pane.dataset.url);
  for (const form of restore()) follow(form);
  markUnsent();
  document.querySelector(".row[aria-current]")?.scrollIntoView({ block: "nearest" });
  if (place === undefined) pane.querySelector(".remark.waits, form.held")?.scrollIntoView({ block: "nearest" });
  else pane.scrollTo(0, place);
  const quote = pane.querySelector<HTMLElement>(".block mark");
  const prose = quote?.closest(".prose");
  if (quote && prose) prose.scrollBy(0, quote.getBoundingClientRect().top - prose.getBoundingClientRect().top - 40);
  const input = pane.querySelector<HTMLElement>("[data-focus]");
  (input ?? pane).focus({ preventScroll: true });
  if (input instanceof HTMLTextAreaElement) input.selectionStart = input.value.length;
  input?.closest(".card")?.scrollIntoView({ block: "nearest" });
}

/** Brings the counts and the list up to date, and returns the page that they came from. What is being read or typed changes only if asked. */
export async function refresh(): Promise<Document | null> {
  const [turn, url] = [asked, location.href]; // A page that was asked for earlier may arrive meanwhile.
  const page = await fetchPage(url, true).catch(() => null);
  if (!page || turn !== asked || url !== location.href || part("pane").ariaBusy) return page;
  if ((document.querySelector("#pane .blank") && !document.activeElement?.matches("input, textarea")) || isOutdated(page)) {
    replace(page);
  } else {
    document.title = page.title;
    for (const id of ["folders", "rows"]) update(id, page);
    markUnsent();
    if (subject()?.dataset.version !== subject(page)?.dataset.version) announceChange();
  }
  return page;
}

/** Whether the pane is one that follows the project by itself, and has fallen behind. It holds still while it asks or works. */
function isOutdated(page: Document): boolean {
  const [shown, fresh] = [document.querySelector("[data-live]"), page.querySelector("[data-live]")];
  return !!shown && !!fresh && sources.get(shown) !== sources.get(fresh) && !shown.querySelector("[name=agreed], [aria-busy=true]");
}

/** What each part and each row came as, since typesetting changes it. */
const sources = new WeakMap<Element, string>();

export function noteSources(page: Document): void {
  for (const element of page.querySelectorAll("#folders, #rows, .row, [data-live]")) sources.set(element, element.innerHTML);
}

/** Gives a page that is about to show the rows that are typeset already, so that the list does not flicker. */
function keepRows(page: Document): void {
  const shown = new Map([...document.querySelectorAll(".row")].map((row) => [sources.get(row), row]));
  for (const row of page.querySelectorAll(".row")) {
    const same = shown.get(sources.get(row));
    if (same?.hasChildNodes()) row.replaceChildren(...same.childNodes);
  }
}

function update(id: string, page: Document): void {
  const [shown, fresh] = [document.getElementById(id), page.getElementById(id)];
  if (!shown || !fresh || sources.get(shown) === sources.get(fresh) || shown.contains(document.activeElement)) return;
  if (id === "rows") keepRows(page);
  sources.set(shown, sources.get(fresh) ?? "");
  shown.replaceChildren(...fresh.childNodes);
}

function announceChange(): void {
  if (document.querySelector(".news")) return;
  const button = make("button", { className: "news primary", textContent: "There is news here. Show it" });
  button.onclick = () => void showNews();
  subject()?.prepend(button);
}

/** Shows the pane as it is now, and marks the comments that it did not show before. */
export async function showNews(): Promise<void> {
  const remarks = () => [...document.querySelectorAll<HTMLElement>("[data-id]")];
  const known = new Set(remarks().map((remark) => remark.dataset.id));
  await show(location.href, { fresh: true });
  const added = remarks().filter((remark) => !known.has(remark.dataset.id));
  for (const remark of added) remark.classList.add("fresh");
  added[0]?.scrollIntoView({ block: "nearest" });
}
