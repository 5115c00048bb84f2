// Runs in each page of the preview: reloads it after a build, in the same place, and shows why a build failed, or its warnings.

export {};

interface Status {
  build: string;
  error: string;
  warnings: string[];
}

/** How far an element is scrolled, and how to find it again: as the nth match of a selector. */
interface Position {
  selector: string;
  nth: number;
  top: number;
  left: number;
}

/** How long a page's own scripts and formulas may go on moving things after it has loaded. */
const SETTLING_MS = 3000;

const script = document.currentScript as HTMLScriptElement;
const banner = document.createElement("pre");
banner.id = "cg-build-error";
banner.setAttribute("role", "alert");
banner.style.cssText =
  "position:fixed;inset:auto 0 0;z-index:2147483647;margin:0;padding:1em;max-height:40vh;overflow:auto;" +
  "white-space:pre-wrap;font:13px/1.5 ui-monospace,monospace;color:#fff;background:#8b1a1a";

function show(message: string): void {
  banner.textContent = message;
  if (message) document.body.append(banner);
  else banner.remove();
}

/** Warnings stay folded in a corner, since the page is as it will be published. */
function showWarnings(warnings: string[]): void {
  document.getElementById("cg-build-warnings")?.remove();
  if (!warnings.length) return;
  const box = Object.assign(document.createElement("details"), { id: "cg-build-warnings" });
  box.style.cssText =
    "position:fixed;inset:auto auto 1em 1em;z-index:2147483647;margin:0;padding:.5em 1em;max-width:min(48em,90vw);max-height:40vh;" +
    "overflow:auto;white-space:pre-wrap;font:13px/1.5 ui-monospace,monospace;color:#2b1d00;background:#ffd98a;border-radius:6px";
  const heading = warnings.length === 1 ? "cg has a warning" : "cg has warnings";
  box.append(Object.assign(document.createElement("summary"), { textContent: heading }), warnings.join("\n\n"));
  document.body.append(box);
}

function storageKey(): string {
  return "cg-scroll:" + location.pathname;
}

/** A browser restores the window's position, but not that of a theme's scrolling pane. */
function savePositions(): void {
  const scrolled = [...document.querySelectorAll("*")].filter((e) => e.scrollTop || e.scrollLeft);
  const positions = scrolled.map((e): Position => {
    const selector = CSS.escape(e.localName) + (e.classList[0] ? "." + CSS.escape(e.classList[0]) : "");
    return { selector, nth: [...document.querySelectorAll(selector)].indexOf(e), top: e.scrollTop, left: e.scrollLeft };
  });
  sessionStorage.setItem(storageKey(), JSON.stringify(positions));
}

/** Holds the positions until the page has settled, or the author takes over. */
function restorePositions(): void {
  const positions = JSON.parse(sessionStorage.getItem(storageKey()) ?? "[]") as Position[];
  sessionStorage.removeItem(storageKey());
  let holding = positions.length > 0;
  const release = (): void => {
    holding = false;
  };
  const hold = (): void => {
    if (!holding) return;
    for (const { selector, nth, top, left } of positions) document.querySelectorAll(selector)[nth]?.scrollTo({ top, left, behavior: "instant" });
    requestAnimationFrame(hold);
  };
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, release, { capture: true, passive: true });
  addEventListener("load", () => setTimeout(release, SETTLING_MS));
  hold();
}

async function follow({ build, error, warnings }: Status): Promise<void> {
  if (build === script.dataset.build) {
    show(error);
    showWarnings(warnings);
  } else if ((await fetch(location.href, { method: "HEAD" })).ok) {
    savePositions();
    location.reload();
  } else {
    show(error || "This page is missing or empty. It will come back by itself when it has been written.");
  }
}

let events: EventSource | undefined;

// A browser has six connections to a host, so only a tab that is in view may keep one.
function listen(): void {
  events?.close();
  if (document.hidden) return;
  events = new EventSource(new URL("events", script.src));
  events.onmessage = (event: MessageEvent<string>): void => void follow(JSON.parse(event.data) as Status);
}

restorePositions();
listen();
document.addEventListener("visibilitychange", listen);
