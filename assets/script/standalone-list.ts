// Runs in the page that lists all notes. That page is as old as the last deploy, and
// notes.json may have been edited on the branch since: what it no longer has must go.

export {};

/** The 64-bit FNV-1a of a text, which says what a note's HTML was made from. */
function checksum(text: string): string {
  let sum = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text)) sum = BigInt.asUintN(64, (sum ^ BigInt(byte)) * 0x100000001b3n);
  return sum.toString(16).padStart(16, "0");
}

async function prune(): Promise<void> {
  const response = await fetch("notes.json", { cache: "no-cache" });
  const file = (await response.json()) as Record<string, { id?: unknown; text?: unknown }[]>;
  const notes = Object.values(file).flat();
  const texts = new Map(notes.map((note) => [note.id, String(note.text)]));
  for (const article of document.querySelectorAll("article")) {
    const text = texts.get(article.dataset.id);
    const body = article.lastElementChild;
    if (text === undefined) {
      article.remove();
    } else if (body && checksum(text) !== article.dataset.for) {
      body.textContent = text;
      body.classList.add("plain");
    }
  }
}

prune().catch(() => {
  // Opened from disk, or offline: the list stays as it was deployed.
});
