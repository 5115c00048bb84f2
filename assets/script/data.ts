// What the build has written for the script, and how it is fetched.

export interface Block {
  key: string;
  id?: string | undefined;
  kind: string;
  title: string;
  /** What a person knows it by, if that is not its title. */
  name?: string;
  hash: string;
  label?: string;
  anchor?: string | undefined;
  /** The key of the statement that a proof or a step belongs to. */
  statement?: string;
  /** The keys of the statements that it cites. */
  cites?: string[];
  /** If it is a copy: the key of the block at home, and what a thread has to know of that. */
  same_as?: string;
  home?: Home;
  /** If the id is within the block's element: what the nearest element around it matches. */
  at?: { sel: string };
  /** If no id leads to it: what it matches, how many matches stand between it and the block before, and its words. */
  find?: { sel: string; n?: number; words: string; common?: boolean };
  /** How many elements after its own are part of it. */
  more?: number;
  /** How many there are in all, if it goes on after its proof. */
  all?: number;
  /** Whether it is a statement of the site that the page's script has put here. */
  inPanel?: boolean;
}

interface Home {
  /** Relative to the site's root. */
  href: string;
  rev: string;
  hash: string;
  label?: string | undefined;
  /** Whether the copy says something else. */
  differs?: boolean;
}

/** Whether a block is set off from the prose, as all but a section and the page are. */
export function isSetOff(block: Block | undefined): boolean {
  return !!block && block.kind !== "section" && block.kind !== "page";
}

export function nameOf({ name, title, kind }: Block): string {
  return name || title || kind;
}

/** The key under which a block's threads are filed and its notes are found. */
export function homeKey(block: Block): string {
  return block.same_as ?? block.key;
}

/** For each route of a page, such as "#/trees" or "?id=b", the name of its index. */
export type Routes = Record<string, string>;

export interface Index {
  page: string;
  rev: string;
  maintainer?: string;
  ignore?: string;
  aliases?: Record<string, string[]>;
  blocks?: Block[];
  routes?: Routes;
  /** Whether the build read the page as a browser draws it. */
  drawn?: boolean;
  /** Whether macros.json and checks.json have anything for this page. */
  macros?: boolean;
  checks?: boolean;
}

export interface Page {
  index: Index;
  byKey: Map<string | undefined, Block>;
  /** The path of the page's file, its routes, and the one that the index is for. */
  file: string;
  routes: Routes;
  route: string | undefined;
  /** notes.json and checks.json, once they have arrived. People edit them, so nothing is assumed of their shape. */
  notes?: unknown;
  checks?: unknown;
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
export async function fetchJSON<T>(name: string): Promise<T | undefined> {
  try {
    // GitHub Pages lets browsers keep a file for ten minutes; a removed note should go at once.
    const response = await fetch(new URL(name, script), { cache: "no-cache" });
    return (await response.json()) as T;
  } catch {
    return undefined;
  }
}

export function macrosOf(page: Page): Promise<Macros> {
  page.macros ??= fetchMacros(page.index);
  return page.macros;
}

async function fetchMacros(index: Index): Promise<Macros> {
  const { sets, pages } = fields(index.macros && (await fetchJSON("macros.json")));
  const own = [fields(pages)[index.page]].flat();
  return Object.fromEntries(own.flatMap((set) => Object.entries(fields(fields(sets)[String(set)]))));
}
