// The desk's script. The desk draws every page; this shows them in place, sends their forms,
// keeps what is typed, and listens to the keyboard.

import { field, part, valuesOf } from "./dom";
import { keepFormulasFitting } from "./fit";
import { follow } from "./fragments";
import { onKey } from "./keys";
import { pull, pullIfDue, send } from "./send";
import { remember } from "./typed";
import { arrive, noteSources, refresh, show } from "./view";

const HEARTBEAT = 5000;
const HOME = new URL(".", location.href).href;

function onClick(event: MouseEvent): void {
  const target = event.target instanceof Element ? event.target : document.body;
  if (target.closest("[data-opens]")) (part("help") as HTMLDialogElement).showModal();
  if (target.matches("[data-closes], dialog")) target.closest("dialog")?.close();
  const editor = target.closest(".edit")?.closest("form")?.querySelector("textarea");
  editor?.removeAttribute("hidden");
  editor?.focus();
  fillFrom(target.closest("[data-fills]"));

  const link = target.closest("a[href]");
  if (!link || event.metaKey || event.ctrlKey || event.shiftKey) return;
  const url = new URL(link.getAttribute("href") ?? "", location.href).href;
  if (!url.startsWith(HOME) || link.closest(".prose, .screenshot")) {
    link.setAttribute("target", "_blank");
    return;
  }
  event.preventDefault();
  if (link.matches(".row")) {
    document.querySelector(".row[aria-current]")?.removeAttribute("aria-current");
    link.setAttribute("aria-current", "true"); // at once, so that the next key counts from here
  }
  void show(url, { push: true, fresh: link.closest("#folders") !== null }).then(fetchForDeploy);
}

/** Puts the text that a button offers into its field. */
function fillFrom(button: HTMLButtonElement | null): void {
  const input = button?.form && field(button.form, button.dataset.fills ?? "");
  if (!input) return;
  input.value = button.value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

/** With site.git, what a deploy will do depends on pages that may have been pushed a moment ago. */
async function fetchForDeploy(): Promise<void> {
  if (document.querySelector("[data-fetches]")) await pull();
}

function onSubmit(event: SubmitEvent): void {
  event.preventDefault();
  const form = event.target as HTMLFormElement;
  if (form.matches("[role=search]")) void show(`${form.action}?${valuesOf(form).toString()}`, { push: true });
  else void send(form, event.submitter).then(() => (form.matches("#deploy") ? undefined : fetchForDeploy()));
}

function onInput({ target }: Event): void {
  const { form, name } = target as HTMLInputElement;
  if (!form?.id) return;
  remember(form);
  follow(form, name);
}

/** Looks for news, but keeps the desk busy for no more than a tenth of the time. */
async function beat(): Promise<void> {
  const start = performance.now();
  const page = document.hidden ? null : await refresh();
  setTimeout(() => void beat(), Math.max(HEARTBEAT, 10 * (performance.now() - start)));
  await pullIfDue(page);
}

addEventListener("click", onClick);
addEventListener("submit", onSubmit);
addEventListener("input", onInput);
addEventListener("keydown", onKey);
document.addEventListener("visibilitychange", () => void (document.hidden || refresh()));
addEventListener("popstate", () => void show(location.href));
document.documentElement.classList.toggle("mac", navigator.userAgent.includes("Mac"));
keepFormulasFitting();
noteSources(document);
arrive();
void pullIfDue(document).then(fetchForDeploy);
setTimeout(() => void beat(), HEARTBEAT);
