// Reads and writes addresses, above all those that a chip links to.
//
// A link that we make says in the parameter "cg" what it was made for, since a fragment may be
// given to another block by a renumbering, or be needed by the site for a state of its own.

import { homeKey, type Block, type Page } from "./data";

/** How many digits of an identity are the block's own, and how many its statement's. */
export const OWN_DIGITS = 8;
const STATEMENT_DIGITS = 4;

/** How many of a quote's first letters a link has. */
export const LETTERS = 24;

/** The browser would lengthen an apostrophe after we have measured. */
export function encode(text: string): string {
  return encodeURIComponent(text).replaceAll("'", "%27");
}

/** Parentheses would end a Markdown link. */
function encodeParentheses(address: string): string {
  return address.replaceAll("(", "%28").replaceAll(")", "%29");
}

export function encodePath(path: string): string {
  return path.replace(/[^\w/:.-]+/g, (run) => encodeParentheses(encode(run)));
}

/** A Mac spells accents in file names otherwise than a keyboard does, so both are normalised. */
export function decode(path: string): string {
  try {
    return decodeURIComponent(path).normalize();
  } catch {
    return path;
  }
}

export function anchorOf(block: Block): string | undefined {
  return block.anchor ?? block.id;
}

/** The reader's query without our parameter. */
export function ownQuery(): string {
  return location.search.replace(/[?&]cg=[^&]*/g, "").replace(/^&/, "?");
}

/** Whether the fragment is a state of the site, such as a route or an open node, and no place on the page. */
export function hasStateFragment(): boolean {
  const name = decode(location.hash.slice(1));
  return !!name && !name.startsWith("cg-") && !document.getElementById(name);
}

/** Our parameter, as it goes on from an address that has no fragment. */
function parameterAfter(address: string, target: string): string {
  return `${address.includes("?") ? "&" : "?"}cg=${encodePath(target)}`;
}

/** The query and the fragment that lead to a place, in the state that the reader has. */
function placeOf(anchor: string | undefined, target: string): string {
  const query = ownQuery();
  const fragment = anchor && !hasStateFragment() ? "#" + encodePath(anchor) : location.hash;
  const parameter = target && parameterAfter(query, target);
  return encodeParentheses(query + parameter + fragment);
}

/** A block's hash, and that of its statement, which tells one "Clear." from another. */
export function identityOf(page: Page, block: Block): string {
  return digitsOf(block.hash, OWN_DIGITS) + digitsOf(page.byKey.get(block.statement)?.hash ?? "", STATEMENT_DIGITS);
}

/** The first digits of a hash, without the prefix that names the reading. */
export function digitsOf(hash: string, count: number): string {
  return hash.slice(hash.indexOf(":") + 1).slice(0, count);
}

/** Whether an anchor may have been made by counting. */
const isCounted = (anchor: string) => /\d|^cg-/.test(anchor);

/** Where a block is, from the page's file on. */
function blockPlace(page: Page, block: Block, words: string): string {
  const anchor = anchorOf(block);
  const anchorIsEnough = anchor && !isCounted(anchor) && !hasStateFragment() && !words;
  return placeOf(anchor, anchorIsEnough ? "" : identityOf(page, block) + words);
}

/** Where the note with that element id is, from the page's file on. */
export function notePlace(id: string): string {
  return placeOf(id, hasStateFragment() ? id : "");
}

/** The address of a note of another page, which may be a route. */
export function noteURL(page: Page, path: string, id: string): string {
  const [, file = path, query = "", fragment] = /^(.*?\.x?html?)(\?[^#]*)?(#.*)?$/i.exec(path) ?? [];
  const place = fragment ? parameterAfter(query, id) + fragment : "#" + encodePath(id);
  return page.root + encodePath(file) + query + place;
}

/** An address on this page. A bare fragment would be resolved against <base>. */
export function here(place: string): string {
  return location.origin + location.pathname + place;
}

/** The address of a block's home, with our parameter. */
export function homeAddress(href: string, target: string): string {
  return href.replace(/^[^#]*/, (address) => address + parameterAfter(address, target));
}

/**
 * The link to a block where the reader has it, and the address that a thread gets, from the site's root on.
 * `words` names some words in the block. A panel that no address opens is reached at home.
 */
export function linksTo(page: Page, block: Block, words = ""): { own: string; address: string } {
  const place = blockPlace(page, block, words);
  const home = block.inPanel && !ownQuery() && !location.hash ? block.home : undefined;
  return { own: here(place), address: home ? homeAddress(home.href, identityOf(page, block) + words) : encodePath(page.file) + place };
}

export function threadsURL({ index }: Page, block: Block): string {
  const key = homeKey(block);
  const labels = [(block.home ?? block).label ?? key, ...(index.aliases?.[key] ?? [])];
  return `${REPO_URL}/issues?q=${encodeURIComponent(`is:issue label:"${labels.join('","')}"`)}`;
}

/** The new-issue form, with a link to an address of the site. A quote goes at the start of its body. */
export function commentURL({ index }: Page, block: Block, address: string): string {
  const key = homeKey(block);
  const footer = `\n\n---\n[${key}](${SITE_URL}${address}) · rev ${(block.home ?? index).rev} · ${(block.home ?? block).hash}`;
  return `${REPO_URL}/issues/new?title=${encodeURIComponent(`[${key}] `)}&body=${encodeURIComponent(footer)}`;
}
