// Sends a form to the desk, and shows what came of it.

import { field, make, subject, valuesOf } from "./dom";
import { settled } from "./fragments";
import { toast, UNREACHABLE } from "./toast";
import { forget, remember } from "./typed";
import { refresh, show, showNews } from "./view";

interface Outcome {
  message: string;
  link?: string;
  warnings?: string[];
  ask?: { button: string; value: string };
}

const MOVED_ON = 409;
const LONG = 4000;

export async function send(form: HTMLFormElement, submitter: HTMLElement | null): Promise<void> {
  if (form.ariaBusy === "true") return;
  const [url, values] = [submitter?.getAttribute("formaction") ?? form.action, valuesOf(form, submitter)];
  const done = occupy(form);
  await settled(form);
  const [status, outcome] = await post(url, values);
  if (outcome.ask) ask(form, outcome.message, outcome.ask);
  else if (status === 200) await succeed(form, outcome, submitter?.dataset.then ?? form.dataset.then);
  else if (status === MOVED_ON && form.isConnected) await catchUp(form, outcome.message);
  else fail(form, outcome.message);
  done();
}

async function post(url: string, body: URLSearchParams): Promise<[number, Outcome]> {
  try {
    const response = await fetch(url, { method: "POST", body });
    return [response.status, (await response.json()) as Outcome];
  } catch {
    return [0, { message: UNREACHABLE }];
  }
}

/** Holds a form still, so that what is forgotten after sending is what was sent. It returns the release. */
function occupy(form: HTMLFormElement): () => void {
  const inputs = [...form.querySelectorAll<HTMLInputElement>("textarea, input")];
  const slow = make("p", { className: "working", textContent: "Still at it. If a poll is running, this goes next." });
  const timer = setTimeout(() => form.querySelector("footer")?.before(slow), LONG);
  const set = (busy: boolean) => {
    form.ariaBusy = String(busy);
    for (const input of inputs) input.readOnly = busy;
  };
  for (const message of document.querySelectorAll(".failure")) message.remove();
  set(true);
  return () => {
    clearTimeout(timer);
    slow.remove();
    set(false);
  };
}

async function succeed(form: HTMLFormElement, { message, link, warnings }: Outcome, then = location.href): Promise<void> {
  forget(form);
  if (form.matches(".pull") || !subjectShows(form)) await refresh();
  else await show(then, { fresh: true });
  toast(message, { link, warnings });
}

/** Whether the pane still shows what a form was about, although the page may have been drawn again. */
function subjectShows(form: HTMLFormElement): boolean {
  return form.isConnected || form.closest<HTMLElement>("[data-scope]")?.dataset.scope === subject()?.dataset.scope;
}

/** Shows what came meanwhile. The typed text then counts as written with that in view. */
async function catchUp(form: HTMLFormElement, message: string): Promise<void> {
  await showNews();
  for (const shown of subject()?.querySelectorAll("form") ?? []) {
    field(shown, "seen")?.setAttribute("value", subject()?.dataset.seen ?? "");
    remember(shown);
  }
  const again = document.getElementById(form.id);
  fail(again instanceof HTMLFormElement ? again : form, message);
}

/** Says why beside the form's buttons or, if it has none in view, at the foot of the window. */
function fail(form: HTMLFormElement, html: string): HTMLElement {
  const message = make("p", { className: "failure", role: "alert", innerHTML: html });
  const footer = form.isConnected ? form.querySelector("footer") : null;
  footer?.before(message);
  footer?.scrollIntoView({ block: "nearest" });
  if (!footer) toast(html, { kind: "bad" });
  return message;
}

function ask(form: HTMLFormElement, html: string, { button, value }: { button: string; value: string }): void {
  const agree = make("button", { name: "agreed", value, textContent: button, className: "danger" });
  fail(form, html).append(agree);
  agree.focus();
}

let lastFailure = "";

/** Asks GitHub for news if the desk says that it is time. Only a failure is worth a word, and only once. */
export async function pullIfDue(page: Document | null): Promise<void> {
  if (!page?.querySelector("[data-pull-due]")) return;
  const [status, { message }] = await post("do/pull", new URLSearchParams());
  if (status === 200) await refresh();
  else if (message !== lastFailure) toast(message);
  lastFailure = message;
}
