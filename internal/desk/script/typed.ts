// Keeps what is typed in the browser's storage until it has been sent, so that neither a
// failure nor a reload loses it.

import { field, here, subject } from "./dom";

/** With the text goes how the thread stood when it was typed, so that the desk can tell what came since. */
interface Typed {
  url: string;
  values: Partial<Record<string, string>>;
  ticked?: string[];
}

const TEXTS = ["text", "question"];

const prefix = (scope = ""): string => `cg ${document.body.dataset.project ?? ""} ${scope} `;
const keyOf = (form: HTMLFormElement): string => prefix(form.closest<HTMLElement>("[data-scope]")?.dataset.scope) + form.id;

function read(key: string): Typed | null {
  return JSON.parse(localStorage.getItem(key) ?? "null") as Typed | null;
}

const boxesOf = (form: HTMLFormElement): HTMLInputElement[] => [...form.querySelectorAll<HTMLInputElement>("[type=checkbox]")];
const nameOf = (box: HTMLInputElement): string => `${box.name}=${box.value}`;

function isEdited(form: HTMLFormElement): boolean {
  return TEXTS.map((name) => field(form, name)).some((input) => input && input.value !== input.defaultValue);
}

export function remember(form: HTMLFormElement): void {
  if (!isEdited(form)) {
    forget(form);
    return;
  }
  const values = Object.fromEntries([...TEXTS, "seen"].map((name) => [name, field(form, name)?.value]));
  const ticked = boxesOf(form).filter((box) => box.checked).map(nameOf);
  localStorage.setItem(keyOf(form), JSON.stringify({ url: here(), values, ticked }));
}

export function forget(form: HTMLFormElement): void {
  localStorage.removeItem(keyOf(form));
}

/** The keys of the texts that a button would leave behind: that of its own form, or all that are typed in the pane. */
export function droppedBy(button: HTMLElement, form: HTMLFormElement): string[] {
  const { drops } = button.dataset;
  return Object.keys(localStorage).filter((key) => (drops === "form" ? key === keyOf(form) : drops && key.startsWith(prefix(subject()?.dataset.scope))));
}

/** Puts the typed texts back into the pane, and returns the forms that got one. */
export function restore(): HTMLFormElement[] {
  const start = prefix(subject()?.dataset.scope);
  const forms: HTMLFormElement[] = [];
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(start))) {
    const [typed, form] = [read(key), document.getElementById(key.slice(start.length))];
    if (!typed) continue;
    if (form instanceof HTMLFormElement) forms.push(fill(form, typed));
    else offer(key, typed);
  }
  return forms;
}

/** Marks the rows of the list in whose threads or notes something is typed. */
export function markUnsent(): void {
  const keys = Object.keys(localStorage);
  for (const row of document.querySelectorAll<HTMLElement>("[data-of]")) {
    row.classList.toggle("typed", keys.some((key) => key.startsWith(prefix(row.dataset.of))));
  }
}

function fill(form: HTMLFormElement, { values, ticked = [] }: Typed): HTMLFormElement {
  for (const box of boxesOf(form)) box.checked = ticked.includes(nameOf(box));
  for (const [name, value = ""] of Object.entries(values)) {
    const input = field(form, name);
    if (input) input.value = value;
  }
  field(form, "text")?.removeAttribute("hidden");
  return form;
}

/** Shows a text whose form is not in the pane: it is another tab's, or its draft has gone. */
function offer(key: string, { url, values }: Typed): void {
  const card = document.querySelector<HTMLTemplateElement>("#unsent")?.content.firstElementChild?.cloneNode(true);
  if (!(card instanceof HTMLElement)) return;
  card.querySelector("textarea")?.append(values.text ?? "");
  const link = card.querySelector("a");
  if (new URL(url, location.href).search === location.search) link?.remove();
  else link?.setAttribute("href", url);
  card.querySelector("button")?.addEventListener("click", () => {
    localStorage.removeItem(key);
    card.remove();
  });
  document.querySelector("[data-unsent]")?.append(card);
}
