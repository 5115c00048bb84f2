// Finds out which page this is, and fetches its index.

import { fetchJSON, type Index, type Page, type Routes } from "./data";
import { decode, encodePath } from "./links";

export async function fetchIndex(page: string): Promise<Index | undefined> {
  const fetchFor = (name: string) => fetchJSON<Index & { link?: string }>(`blocks/${encodePath(name)}.json`);
  const found = await fetchFor(page);
  const index = found?.link ? await fetchFor(found.link) : found; // The path leads through a symbolic link.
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
  const files = filesFor(decode(pathname));
  let root: string | undefined = decode(site.pathname);
  const isPublished = location.host === site.host && files[0].startsWith(root);
  let index = isPublished ? await fetchIndex(files[0].slice(root.length)) : undefined;
  if (!index) {
    const [guessedRoot, name] = await guessPage(files, isPublished);
    root = guessedRoot;
    index = name ? await fetchIndex(name) : undefined;
  }
  if (!index) return undefined;

  const routes = index.routes ?? {};
  const route = routeOf(routes);
  const shown = (route ? await fetchIndex(routes[route] ?? "") : undefined) ?? index;
  const byKey = new Map(shown.blocks?.map((block) => [block.key, block]));
  return { index: shown, byKey, file: index.page, routes, route, root: location.origin + encodePath(root ?? "/") };
}

/** A preview has some other prefix, so the page that explains most of the path wins. */
async function guessPage(files: string[], isPublished: boolean): Promise<[root?: string, page?: string]> {
  const pages = await fetchJSON("pages.json");
  let best: [root?: string, page?: string] = [];
  for (const page of Array.isArray(pages) ? pages.map(String) : []) {
    if (isPublished && page === "index.html") continue; // It would match every folder that was left out.
    const root = files.find((file) => file.endsWith("/" + page.normalize()))?.slice(0, -page.normalize().length);
    if (root && root.length < (best[0]?.length ?? Infinity)) best = [root, page];
  }
  return best;
}

/** The longest of a page's routes that the address is at. It may have more parameters, and a query after its fragment. */
export function routeOf(routes: Routes): string | undefined {
  const parameters = new URLSearchParams(location.search);
  const fragment = decode(location.hash);
  const isAt = (route: string): boolean => {
    const { searchParams, hash } = new URL(route, location.origin);
    const hasFragment = !hash || (fragment + "?").startsWith(decode(hash) + "?");
    return hasFragment && [...searchParams].every(([name, value]) => parameters.get(name) === value);
  };
  return Object.keys(routes)
    .filter(isAt)
    .sort((a, b) => b.length - a.length)[0];
}
