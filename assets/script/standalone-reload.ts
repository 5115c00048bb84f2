// Runs in each page of the preview: reloads it after a good build, and shows why a build failed.

export {};

interface Status {
  build: string;
  error: string;
}

const script = document.currentScript as HTMLScriptElement;
const banner = document.createElement("pre");
banner.id = "cg-build-error";
banner.role = "alert";
banner.style.cssText =
  "position:fixed;inset:auto 0 0;z-index:2147483647;margin:0;padding:1em;max-height:40vh;overflow:auto;" +
  "white-space:pre-wrap;font:13px/1.5 ui-monospace,monospace;color:#fff;background:#8b1a1a";

let events: EventSource | undefined;

// A browser has six connections to a host, so only a tab that is in view may keep one.
function listen(): void {
  events?.close();
  if (document.hidden) return;
  events = new EventSource(new URL("events", script.src));
  events.onmessage = (event: MessageEvent<string>): void => {
    const status = JSON.parse(event.data) as Status;
    banner.remove();
    if (status.build !== script.dataset.build) {
      location.reload();
    } else if (status.error) {
      banner.textContent = `${status.error}\n\nChips and notes are those of the last good build.`;
      document.body.append(banner);
    }
  };
}

listen();
document.addEventListener("visibilitychange", listen);
