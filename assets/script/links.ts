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

/** Where the links of a chip lead. */
export interface Addresses {
  /** The block itself, or nothing if it can't be linked to. */
  own: string;
  /** The new-issue form. A quote goes at the start of its body. */
  form: string;
  threads: string;
}

/** Returns a function that gives a block's addresses. What the blocks of a page share is encoded once. */
export function addresser(index: Index): (block: Block) => Addresses {
  const e = encodeURIComponent;
  const [page, published] = [here(""), e(`](${SITE_URL}${encodePath(index.page)}`)];
  const [rule, rev, search] = [e("\n\n---\n["), e(`) · rev ${index.rev} · `), e("is:issue label:")];
  return ({ key, label = key, id, anchor = id, hash }) => {
    const fragment = anchor ? "#" + encodePath(anchor) : "";
    const labels = [label, ...(index.aliases?.[key] ?? [])].join('","');
    const name = e(key);
    return {
      own: fragment && page + fragment,
      form: `${REPO_URL}/issues/new?title=%5B${name}%5D%20&body=${rule}${name}${published}${e(fragment)}${rev}${e(hash)}`,
      threads: `${REPO_URL}/issues?q=${search}%22${labels === key ? name : e(labels)}%22`,
    };
  };
}
