// Reads and writes addresses, above all those that a chip links to.

import type { Block, Index } from "./data";

/** The browser would lengthen an apostrophe after we have measured. What is not measured skips this, for speed. */
export function encode(text: string): string {
  return encodeURIComponent(text).replaceAll("'", "%27");
}

/** Parentheses would end a Markdown link. */
export function encodePath(path: string): string {
  return path.replace(/[^\w/:.-]+/g, (run) => encode(run).replaceAll("(", "%28").replaceAll(")", "%29"));
}

/** A Mac spells accents in file names otherwise than a keyboard does, so both are normalised. */
export function decode(path: string): string {
  try {
    return decodeURIComponent(path).normalize();
  } catch {
    return path;
  }
}

/** An address on this page. A bare fragment would be resolved against <base>. */
export function here(fragment: string): string {
  return document.URL.replace(/#.*/, "") + fragment;
}

/** "#id", or nothing for a block that can't be linked to. */
export function fragment(block: Block): string {
  const anchor = block.anchor ?? block.id;
  return anchor ? "#" + encodePath(anchor) : "";
}

export function threadsURL(index: Index, { key, label = key }: Block): string {
  const labels = [label].concat(index.aliases?.[key] ?? []);
  return `${REPO_URL}/issues?q=${encodeURIComponent(`is:issue label:"${labels.join('","')}"`)}`;
}

/** The new-issue form. A quote goes at the start of its body. */
export function commentURL(index: Index, block: Block): string {
  const link = SITE_URL + encodePath(index.page) + fragment(block);
  const head = `${REPO_URL}/issues/new?title=${encodeURIComponent(`[${block.key}] `)}&body=`;
  const footer = encodeURIComponent(`\n\n---\n[${block.key}](${link}) · rev ${index.rev} · ${block.hash}`);
  return head + footer;
}
