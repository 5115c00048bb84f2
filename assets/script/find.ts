// Finds the elements that an index describes.

import type { Block, Index } from "./data";
import { lineage, select } from "./dom";
import { HEADINGS, rank } from "./extent";
import { keyOf, labelOf } from "./keys";

export function findBlocks(index: Index): Map<Element, Block> {
  const surveys = new Map<string, Survey>();
  const locate = ({ id = "", at }: Block): Element | null | undefined => {
    const named = document.getElementById(at?.after ?? id);
    if (!at) return named;
    if (id && !at.after) return named?.closest(at.sel);
    const { matches, passed } = surveys.get(at.sel) ?? survey(at.sel);
    surveys.set(at.sel, { matches, passed });
    const start = at.after ? passed.get(named) : 0;
    return start === undefined ? undefined : matches[start + (at.n ?? 0)];
  };

  const found = new Map<Element, Block>();
  for (const block of index.blocks ?? []) {
    const element = locate(block);
    if (element) found.set(element, block);
  }
  if (index.dynamic) addDrawn(index, found);
  return found;
}

/** The matches of a selector, and for each element with an id how many have started by then. */
interface Survey {
  matches: Element[];
  passed: Map<Element | null, number>;
}

function survey(selector: string): Survey {
  const matches = [];
  const passed = new Map<Element | null, number>();
  for (const element of select(selector + ",[id]")) {
    if (element.matches(selector)) matches.push(element);
    passed.set(element, matches.length);
  }
  return { matches, passed };
}

/** Adds the blocks that the page's own script has drawn. */
function addDrawn(index: Index, found: Map<Element, Block>): void {
  const passed = new Set([...select("nav,[role=navigation]"), ...select(index.ignore)]);
  const taken = new Set([...found.values()].map((block) => block.id));
  for (const element of [...select(HEADINGS), ...select(index.select)]) {
    const { id } = element;
    if (!id || taken.has(id) || found.has(element) || lineage(element).some((e) => passed.has(e))) continue;
    taken.add(id);
    const key = keyOf(index.scope, id);
    const title = (element.querySelector(HEADINGS) ?? element).textContent.trim().slice(0, 80);
    found.set(element, { key, id, kind: rank(element) ? "section" : "block", title, hash: index.hash, label: labelOf(key) });
  }
}
