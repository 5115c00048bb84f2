// React takes over a page that its server wrote by comparing the two, node for node. If it meets
// a note, it reports errors and draws the whole page again. So notes wait until it has finished.

import { lineage, navigationTiming } from "./dom";

/** Milliseconds after the page has loaded until we stop expecting React, and until we stop waiting in any case. */
const EXPECT = 4000;
const GIVE_UP = 20_000;

/** The mounts of Next.js, Docusaurus, Gatsby and React's own templates, and React itself. */
const SIGNS = "#__next,#__docusaurus,#___gatsby,#root,script[src*=react]";

/** React's server writes an empty comment between two texts, and one with a dollar around a part that may be late. */
const SERVER_MARKS = /<!--( |\$\??)-->/;

interface Container {
  stateNode?: { current?: { memoizedState?: { isDehydrated?: boolean } } };
}

let hasMarks: boolean | undefined;

/** Whether React has yet to take over the children of an element. */
export function awaitsReact(parent: Element): boolean {
  const now = performance.now();
  if (now > GIVE_UP) return false;
  const around = lineage(parent);
  const container = [...around, document].map((node) => hidden(node, "__reactContainer$")).find(Boolean) as Container | undefined;
  if (!container) return isExpected(now);
  if (container.stateNode?.current?.memoizedState?.isDehydrated) return true;

  // Parts of a page can be taken over later than the rest. React never looks into HTML that it was given as a string.
  const owned = around.find((element) => hidden(element, "__reactProps$") ?? hidden(element, "__reactContainer$"));
  const props = owned && (hidden(owned, "__reactProps$") as Record<string, unknown> | undefined);
  return owned !== parent && !!props?.children;
}

/** React marks nodes with properties whose names end in a random string. */
function hidden(node: Node, prefix: string): unknown {
  return Object.entries(node).find(([name]) => name.startsWith(prefix))?.[1];
}

function isExpected(now: number): boolean {
  const navigation = navigationTiming();
  if (navigation?.domContentLoadedEventStart === 0) return true; // a deferred script has yet to run
  if (navigation?.loadEventEnd && now > navigation.loadEventEnd + EXPECT) return false;
  hasMarks ??= SERVER_MARKS.test(document.body.innerHTML);
  return hasMarks || !!document.querySelector(SIGNS) || ["React", "__remixContext", "__reactRouterContext"].some((name) => name in window);
}
