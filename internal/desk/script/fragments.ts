// The parts of a form that follow what is typed in it: previews, and the blocks to choose
// from. The desk draws them, by the code that will draw the note.

import { valuesOf } from "./dom";

const latest = new WeakMap<Element, Promise<void>>();
const PAUSE = 120;

/** Draws again what depends on a field, or on any if none is named. */
export function follow(form: HTMLFormElement, changed?: string): void {
  for (const fragment of form.querySelectorAll<HTMLElement>("[data-shows]")) {
    const { follows } = fragment.dataset;
    if (follows && follows !== changed) continue;
    const drawing: Promise<void> = redraw(form, fragment, () => latest.get(fragment) === drawing);
    latest.set(fragment, drawing);
  }
}

async function redraw(form: HTMLFormElement, fragment: HTMLElement, isLatest: () => boolean): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, PAUSE));
  if (!isLatest()) return;
  try {
    const response = await fetch(`show/${fragment.dataset.shows ?? ""}`, { method: "POST", body: valuesOf(form) });
    const html = await response.text();
    if (response.ok && isLatest()) fragment.innerHTML = html;
  } catch {
    // Sending will say that the desk is gone.
  }
}

/** Resolves once the previews show what the form holds. */
export async function settled(form: HTMLFormElement): Promise<void> {
  for (const fragment of form.querySelectorAll("[data-shows]")) await latest.get(fragment);
}
