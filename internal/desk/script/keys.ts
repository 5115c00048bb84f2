// The keyboard. A key presses the element that names it in data-key, so each does just what
// the page offers.

import { part, visible } from "./dom";
import { settled } from "./fragments";
import { toast } from "./toast";

/** The element whose key was the last one pressed, and has to be pressed again. */
let armed: { element: HTMLElement; hint: HTMLElement } | undefined;

export function onKey(event: KeyboardEvent): void {
  if (event.isComposing || document.querySelector("dialog[open]")) return;
  const target = event.target instanceof HTMLElement ? event.target : document.body;
  const again = armed?.hint.isConnected ? armed.element : undefined;
  if (!event.repeat) armed?.hint.remove();
  const handled = target.matches("textarea, input") ? inField(event, target) : outsideFields(event, again);
  if (handled) event.preventDefault();
}

function inField(event: KeyboardEvent, input: HTMLElement): boolean {
  const form = input.closest("form");
  switch (event.key) {
    case "Escape":
      part("pane").focus({ preventScroll: true });
      return true;
    case "ArrowDown":
      return input.matches("[name=find]") && press(form?.querySelector("[type=radio]"));
    case "Enter":
      if (event.metaKey || event.ctrlKey) return press(form?.querySelector("[data-default]"));
      if (form && input.matches("[name=find]")) void settled(form).then(() => press(form.querySelector("[type=radio]")));
      // Nothing becomes public by the Enter that ends a line.
      return input.matches("[name=find], [name=question], input[name=text], [type=checkbox], .compose [type=radio], .writing [type=radio]");
  }
  return false;
}

function outsideFields({ key, metaKey, ctrlKey, altKey, repeat }: KeyboardEvent, again?: HTMLElement): boolean {
  if (metaKey || ctrlKey || altKey) return false;
  if ((key === "j" || key === "k") && step(key === "j" ? 1 : -1)) return true;
  // A key that is held down must not run through the notes that come next, nor one that is
  // pressed early act on the note that is being left.
  if (repeat || part("pane").ariaBusy) return false;
  const element = [...document.querySelectorAll<HTMLElement>(`[data-key="${CSS.escape(key)}"]`)].find(visible);
  // Words that are typed beside a field must not do what cannot be undone.
  if (!element?.dataset.twice || element === again) return press(element);
  armed = { element, hint: toast(`Press <kbd>${key}</kbd> again to ${element.dataset.twice}.`, { kind: "hint" }) };
  return true;
}

function step(by: 1 | -1): boolean {
  const rows = [...document.querySelectorAll<HTMLElement>(".row")];
  const next = rows[rows.findIndex((row) => row.matches("[aria-current]")) + by];
  return press(next ?? document.querySelector(by > 0 ? "[rel=next]" : "[rel=prev]"));
}

function press(element: Element | null | undefined): boolean {
  if (!(element instanceof HTMLElement)) return false;
  if (element.matches("input, textarea")) element.focus();
  element.click();
  return true;
}
