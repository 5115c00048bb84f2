// Keys and labels for blocks that the build never saw. The rules are those of the Go package blocks.

/** 64-bit FNV-1a over UTF-8, in hex. */
export function fnv(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text)) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(16).padStart(16, "0");
}

export function keyOf(scope: string, id: string): string {
  return `${scope}/${id.replace(/[\s[\]"\\<>|`]+/g, "-")}`;
}

export function labelOf(key: string): string {
  if (/^[a-z0-9/_.:+=@~-]{1,50}$/.test(key)) return key;
  const stem = key.replace(/[^\w/.:-]+/g, "-").toLowerCase();
  return `${stem.slice(0, 33)}~${fnv(key)}`;
}
