// A page's workers run for real. Each gets worker.ts before its own script, so that it can be asked whether it is done.

import { pause } from "./clock";
import { ASK, CLOSED, CONNECT, DONE } from "./signals";

/** Set by the Go side: worker.ts as a script, and the parameter by which a request asks to have it put first. */
declare const WORKER_SCRIPT: string;
declare const WORKER_PARAMETER: string;

/** In real milliseconds. */
const ASK_AGAIN = 200;

const blobs = new Map<string, Blob>();
const createURL = URL.createObjectURL.bind(URL);
const running = new Set<() => Promise<void>>();

/** Grows with each message and each piece of work. */
let activity = 0;

function withOurScript(address: string | URL): string {
  const url = new URL(address, document.baseURI);
  const blob = blobs.get(url.href);
  if (blob) return createURL(new Blob([WORKER_SCRIPT, blob], { type: "text/javascript" }));
  if (url.protocol === "data:") {
    const [, head = "", body = ""] = /^([^,]*),(.*)$/s.exec(url.href) ?? [];
    return `${head},${head.endsWith("base64") ? btoa(WORKER_SCRIPT + atob(decodeURIComponent(body))) : encodeURIComponent(WORKER_SCRIPT) + body}`;
  }
  url.searchParams.append(WORKER_PARAMETER, "");
  return url.href;
}

class WatchedWorker extends Worker {
  #answered: (() => void) | undefined;
  #work = "";

  constructor(address: string | URL, options?: WorkerOptions) {
    super(withOurScript(address), options);
    running.add(this.#ask);
    this.addEventListener("message", (event) => this.#hear(event));
    // An error that is no exception says that the script could not be loaded.
    this.addEventListener("error", (event: Event) => event instanceof ErrorEvent && !event.message.includes("SyntaxError") ? undefined : this.#end());
  }

  /** A module does not hear what is sent while it loads its imports, so the question is repeated. */
  readonly #ask = async () => {
    const answered = new Promise<boolean>((resolve) => {
      this.#answered = () => resolve(true);
    });
    do super.postMessage(ASK);
    while (!(await Promise.race([answered, pause(ASK_AGAIN)])));
  };

  #hear(event: MessageEvent): void {
    const message = typeof event.data === "string" ? event.data : "";
    const isAnswer = message.startsWith(DONE);
    if (!isAnswer || message !== this.#work) activity++;
    if (!isAnswer && message !== CLOSED) return;
    event.stopImmediatePropagation();
    this.#work = message;
    if (isAnswer) this.#answered?.();
    else this.#end();
  }

  #end(): void {
    running.delete(this.#ask);
    this.#answered?.();
  }

  override terminate(): void {
    this.#end();
    super.terminate();
  }
}

/** A real one would outlive the page, and reach the network past the Go side's answers. */
class SharedWorkerStandIn extends EventTarget {
  readonly port: MessagePort;

  constructor(address: string | URL, options?: string | WorkerOptions) {
    super();
    const { port1, port2 } = new MessageChannel();
    this.port = port1;
    port1.addEventListener("message", () => activity++);
    new WatchedWorker(address, typeof options === "string" ? { name: options } : options).postMessage(CONNECT, [port2]);
  }
}

export function watchWorkers(): void {
  URL.createObjectURL = (object: Blob | MediaSource) => {
    const url = createURL(object);
    if (object instanceof Blob) blobs.set(url, object);
    return url;
  };
  Object.assign(window, { Worker: WatchedWorker, SharedWorker: SharedWorkerStandIn });
}

/** Resolves once each worker has dealt with all that it was sent, to a number that stays only while they do nothing. */
export async function whenWorkersDone(): Promise<number> {
  await Promise.all([...running].map((ask) => ask()));
  return activity;
}
