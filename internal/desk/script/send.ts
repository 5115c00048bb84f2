// Sends a form to the desk, and shows what came of it.

import { field, here, make, subject, valuesOf } from "./dom";
import { settled } from "./fragments";
import { holdDecisions, isHasty } from "./haste";
import { toast, UNREACHABLE } from "./toast";
import { droppedBy, forget, remember } from "./typed";
import { refresh, show, showNews } from "./view";

interface Outcome {
  message: string;
  link?: string;
  warnings?: string[];
  undo?: boolean;
  ask?: { button: string; value: string };
}

const MOVED_ON = 409;
const LONG = 4000;

export async function send(form: HTMLFormElement, submitter: HTMLElement | null): Promise<void> {
  const decides = !form.matches(".pull, #undo");
  if (form.ariaBusy === "true" || (decides && isHasty())) return;
  const dropped = submitter ? droppedBy(submitter, form) : [];
  if (submitter && !submitter.matches("[name=agreed]") && (dropped.length > 0 || submitter.matches("[data-edited]"))) {
    askBeforeDropping(form, submitter);
    return;
  }
  const [url, values] = [submitter?.getAttribute("formaction") ?? form.action, valuesOf(form, submitter)];
  values.set("at", here());
  const done = occupy(form);
  await settled(form);
  const [status, outcome] = await post(url, values);
  if (outcome.ask) {
    ask(form, outcome.message, make("button", { value: outcome.ask.value, textContent: outcome.ask.button }));
  } else if (status === 200) {
    for (const key of dropped) localStorage.removeItem(key);
    await succeed(form, outcome, submitter?.dataset.then ?? form.dataset.then);
  } else if (status === MOVED_ON && form.isConnected) {
    await catchUp(form, outcome.message);
  } else {
    fail(form, outcome.message);
  }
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

async function succeed(form: HTMLFormElement, { message, ...extras }: Outcome, then = location.href): Promise<void> {
  forget(form);
  if (form.matches(".pull") || !(form.matches("#undo") || subjectShows(form))) await refresh();
  else await show(then, { fresh: true });
  if (!form.matches(".pull")) holdDecisions();
  if (message) toast(message, extras);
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

/** Asks a question, to which a button that sends the form again is the answer. */
function ask(form: HTMLFormElement, html: string, agree: HTMLButtonElement): void {
  for (const message of document.querySelectorAll(".failure")) message.remove();
  const question = make("p", { className: "failure", role: "alert", innerHTML: html });
  const footer = form.querySelector("footer");
  if (footer) footer.before(question);
  else form.parentElement?.append(question);
  agree.setAttribute("form", form.id);
  question.append(Object.assign(agree, { name: "agreed", className: "danger" }));
  agree.focus();
  holdDecisions();
}

function askBeforeDropping(form: HTMLFormElement, button: HTMLElement): void {
  const agree = button.cloneNode() as HTMLButtonElement;
  agree.textContent = button.dataset.anyway ?? "";
  agree.removeAttribute("data-key");
  ask(form, "What you have written here is not sent, and would be lost.", agree);
}

let lastFailure = "";

/** Asks GitHub for news if the desk says that it is time. */
export async function pullIfDue(page: Document | null): Promise<void> {
  if (page?.querySelector("[data-pull-due]")) await pull();
}

/** Only a failure is worth a word, and only once. */
export async function pull(): Promise<void> {
  const [status, { message }] = await post("do/pull", new URLSearchParams());
  if (status === 200) await refresh();
  else if (message !== lastFailure) toast(message);
  lastFailure = message;
}
