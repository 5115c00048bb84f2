// Finds out which page this is, and fetches what the build wrote for it.

import { decode, encodePath } from "./links";

export interface Block {
  key: string;
  id?: string;
  kind: string;
  title: string;
  hash: string;
  label?: string;
  anchor?: string;
  /** The key of the statement that a proof or a step belongs to. */
  statement?: string;
  /** If the id is within the block's element: what the nearest element around it matches. */
  at?: { sel: string };
  /** If no id leads to it: what it matches, how many matches stand between it and the block before, and its words. */
  find?: { sel: string; n?: number; words: string; common?: boolean };
  /** How many elements after its own are part of it. */
  more?: number;
}

/** Whether a block is set off from the prose, as all but a section are. */
export const isStatement = (block: Block | undefined): boolean => !!block && block.kind !== "section";

export interface Index {
  page: string;
  rev: string;
  hash: string;
  scope: string;
  maintainer?: string;
  dynamic?: boolean;
  select?: string;
  ignore?: string;
  aliases?: Record<string, string[]>;
  blocks?: Block[];
  /** Whether macros.json and checks.json have anything for this page. */
  macros?: boolean;
  checks?: boolean;
}

export interface Page {
  index: Index;
  /** notes.json and checks.json, once they have arrived. People edit them, so nothing is assumed of their shape. */
  notes?: unknown;
  checks?: unknown;
  /** For a dynamic page. */
  addDrawn?: ((index: Index, found: Map<Element, Block>) => void) | undefined;
  /** The page's macros, once they have been asked for. */
  macros?: Promise<Macros>;
  /** The URL of the site's root as this reader sees it, which in a preview isn't SITE_URL. */
  root: string;
}

/** As KaTeX takes them: a body for each name with its backslash. */
export type Macros = Record<string, unknown>;

export type Fields = Record<string, unknown>;

// In a file that is edited by hand, a value of the wrong type counts as missing.
export const fields = (value: unknown): Fields => (value && typeof value === "object" ? (value as Fields) : {});
export const items = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(fields) : []);
export const text = (value: unknown): string => (typeof value === "string" ? value : "");

const script = ((document.currentScript ?? document.querySelector('[src*="/comments.js"]')) as HTMLScriptElement | null)?.src;

/** All that we fetch lies beside comments.js. */
export function beside(name: string): string {
  return new URL(name, script).href;
}

export async function fetchJSON<T>(name: string): Promise<T | undefined> {
  try {
    // GitHub Pages lets browsers keep a file for ten minutes; a removed note should go at once.
    const response = await fetch(beside(name), { cache: "no-cache" });
    return (await response.json()) as T;
  } catch {
    return undefined;
  }
}

export function macrosOf(page: Page): Promise<Macros> {
  const file = async () => fields(page.index.macros && (await fetchJSON("macros.json")));
  return (page.macros ??= file().then(({ sets, pages }) => {
    const own = [fields(pages)[page.index.page]].flat();
    return Object.fromEntries(own.flatMap((set) => Object.entries(fields(fields(sets)[String(set)]))));
  }));
}

async function fetchIndex(page: string): Promise<Index | undefined> {
  const fetchFor = (name: string) => fetchJSON<Index & { link?: string }>(`blocks/${encodePath(name)}.json`);
  const found = await fetchFor(page);
  const index = found?.link ? await fetchFor(found.link) : found; // the path leads through a symbolic link
  return index?.page ? index : undefined;
}

/** The files that a server may have sent for a path, the likeliest first. */
function filesFor(path: string): [string, ...string[]] {
  if (/\.x?html?$/i.test(path)) return [path];
  if (path.endsWith("/")) return [path + "index.html", path + "index.htm"];
  return [path + ".html", ...filesFor(path + "/"), path + ".htm"];
}

/** Returns nothing if the page is unknown or its index can't be had. */
export async function loadPage(pathname: string): Promise<Page | undefined> {
  const site = new URL(SITE_URL);
  const prefix = decode(site.pathname);
  const files = filesFor(decode(pathname));
  const published = location.host === site.host && files[0].startsWith(prefix);

  let file = files[0];
  let name = file.slice(prefix.length);
  let index = published ? await fetchIndex(name) : undefined;
  if (!index) {
    // A preview has some other prefix, so the page that explains most of the path wins.
    const pages = await fetchJSON("pages.json");
    let best = "";
    for (const page of Array.isArray(pages) ? pages.map(String) : []) {
      const match = files.find((f) => f.endsWith("/" + page.normalize()));
      if (published && page === "index.html") continue; // it would match every folder that was left out
      if (match && (!best || match.length - page.length < file.length - best.length)) [best, file] = [page, match];
    }
    name = best;
    index = best ? await fetchIndex(best) : undefined;
  }
  if (!index) return undefined;
  const root = file.split("/").slice(0, -name.split("/").length).join("/");
  return { index, root: `${location.origin}${encodePath(root)}/` };
}
