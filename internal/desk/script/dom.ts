// Small things that every part of the desk's script needs.

/** An element that the page always has. */
export function part(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** The thread or the note in the pane, if it shows one. */
export function subject(page: ParentNode = document): HTMLElement | null {
  return page.querySelector("#pane > [data-scope]");
}

/** The address of the page, relative to the desk's own. */
export function here(): string {
  return (location.pathname.replace(/.*\//, "") || "waiting") + location.search;
}

export function visible(element: Element): boolean {
  return element.getClientRects().length > 0;
}

export function make<K extends keyof HTMLElementTagNameMap>(tag: K, properties: Partial<HTMLElementTagNameMap[K]> = {}): HTMLElementTagNameMap[K] {
  return Object.assign(document.createElement(tag), properties);
}

/** What a form would send. A browser turns line ends into CRLF only in forms that it sends itself. */
export function valuesOf(form: HTMLFormElement, submitter?: HTMLElement | null): URLSearchParams {
  const values = new URLSearchParams();
  for (const [name, value] of new FormData(form)) if (typeof value === "string") values.append(name, value);
  if (submitter instanceof HTMLButtonElement && submitter.name) values.set(submitter.name, submitter.value);
  return values;
}

export function field(form: HTMLFormElement, name: string): HTMLInputElement | HTMLTextAreaElement | null {
  return form.querySelector(`[name="${name}"]`);
}
