// After something is settled, the next thing comes with its buttons in the same places. The
// second half of a double click, or a key that is pressed twice, must not settle that unread.

import { toast } from "./toast";

/** How long the hands have to rest before the desk takes the next decision. */
const REST = 700;

let timer = 0;

export function holdDecisions(): void {
  const { classList } = document.documentElement;
  classList.add("resting");
  clearTimeout(timer);
  timer = setTimeout(() => {
    classList.remove("resting");
  }, REST);
}

/** Reports whether a decision comes too soon after the last. One that does starts the rest anew. */
export function isHasty(): boolean {
  if (!document.documentElement.matches(".resting")) return false;
  holdDecisions();
  if (!document.querySelector("#toast > *")) toast("That came right after the last press, so nothing was done.", { kind: "hint" });
  return true;
}
