// Expands the site's TeX macros for GitHub, which doesn't have them.

import { text, type Macros } from "./data";

interface Macro {
  params: number;
  body: string;
  /** The value of the first parameter, if that is optional. */
  default?: string;
}

/** A formula that needs more expansions than this, or grows longer, has a macro that never ends. */
const MAX_STEPS = 500;
const MAX_TOKENS = 4000;

const TOKEN = /\\[a-zA-Z]+|\\[^]|#\d|[^]/gu;

/** Returns the formula as it was if it can't be expanded. */
export function expand(tex: string, macros: Macros): string {
  const pending = tokens(tex);
  const done: string[] = [];
  let steps = 0;
  while (pending.length) {
    const token = pending.shift() ?? "";
    const macro = definition(token, macros);
    if (!macro) {
      done.push(token);
      continue;
    }
    const values = readArguments(macro, pending);
    steps++;
    if (!values || steps > MAX_STEPS) return tex;
    const body = tokens(macro.body).flatMap((t) => (/^#\d/.test(t) ? (values[Number(t[1]) - 1] ?? []) : t));
    if (done.length + body.length + pending.length > MAX_TOKENS) return tex;
    // In x^\half the whole of the macro is raised, not just its first token.
    const isScript = /^[_^]$/.test(done.at(-1) ?? "") && body.length > 1;
    pending.unshift(...(isScript ? ["{", ...body, "}"] : body));
  }
  return done.map((token, i) => (runsInto(token, done[i + 1]) ? token + " " : token)).join("");
}

function tokens(tex: string): string[] {
  return tex.match(TOKEN) ?? [];
}

/** Whether a command's name would take in the letter after it. */
function runsInto(token: string, next = ""): boolean {
  return /^\\[a-z]/i.test(token) && /^[a-z]/i.test(next);
}

function definition(name: string, macros: Macros): Macro | undefined {
  if (!name.startsWith("\\")) return undefined;
  // KaTeX's form of an optional argument is a program. Such a macro has a plain form beside it.
  const plain = text(macros[name + "@plain"]);
  if (plain) return JSON.parse(plain) as Macro;
  const body = macros[name];
  if (typeof body !== "string" || name + "@define" in macros) return undefined;
  return { body, params: Math.max(0, ...tokens(body).map((t) => (/^#\d/.test(t) ? Number(t[1]) : 0))) };
}

/** Takes a macro's arguments from the tokens that follow it. Returns nothing if one is missing. */
function readArguments(macro: Macro, pending: string[]): string[][] | undefined {
  const values = [];
  while (values.length < macro.params) {
    while (pending[0]?.trim() === "") pending.shift();
    const isOptional: boolean = !values.length && macro.default !== undefined;
    let value;
    if (isOptional) value = pending[0] === "[" ? readGroup(pending, "]") : tokens(macro.default ?? "");
    else if (pending[0] === "{") value = readGroup(pending, "}");
    else if (pending[0] && pending[0] !== "}") value = pending.splice(0, 1);
    if (!value) return undefined;
    values.push(value);
  }
  return values;
}

function readGroup(pending: string[], closer: string): string[] | undefined {
  let depth = 0;
  for (const [i, token] of pending.entries()) {
    if (i === 0) continue;
    if (token === closer && !depth) return pending.splice(0, i + 1).slice(1, -1);
    depth += Number(token === "{") - Number(token === "}");
  }
  return undefined;
}
