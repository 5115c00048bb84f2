// What most visits never need has a script of its own, which is fetched when one does: following a
// link to a place on the page, asking what changed, selecting text, and a dynamic page. Each is bundled
// apart, so what it imports is a copy. All that has state is handed to it.

import { chips, chipsAround, ownerOf } from "./chip";
import { beside, macrosOf } from "./data";
import { shown } from "./draw";
import { extent } from "./extent";
import { withFormulas } from "./markup";

const host = { chips, chipsAround, ownerOf, shown, extent, macrosOf, withFormulas };

export type Host = typeof host;

interface Parts {
  arrive: typeof import("./part-arrive");
  drawn: typeof import("./part-drawn");
  quote: typeof import("./part-quote");
}

/** Returns nothing if the part can't be had. The page then does without. */
export async function loadPart<Name extends keyof Parts>(name: Name): Promise<Parts[Name] | undefined> {
  try {
    // The digest keeps a browser's old copy from being run with this comments.js.
    const part = (await import(beside(`comments-${name}.js?${DIGEST}`))) as Parts[Name];
    if ("start" in part) part.start(host);
    return part;
  } catch {
    return undefined;
  }
}
