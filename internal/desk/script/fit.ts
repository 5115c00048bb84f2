// Shrinks a displayed formula that is wider than its column. A Mac shows no scroll bar, so the
// end of one would otherwise be missed.

/** Below this size, in per cent, scrolling reads better. */
const SMALLEST = 65;

function fit(): void {
  const formulas = [...document.querySelectorAll<HTMLElement>("#pane .cg-display")];
  for (const { style } of formulas) style.fontSize = "";
  const sizes = formulas.map(({ clientWidth, scrollWidth }) => (scrollWidth > clientWidth ? Math.floor((98 * clientWidth) / scrollWidth) : 100));
  for (const [i, { style }] of formulas.entries()) style.fontSize = `${String(Math.max(SMALLEST, sizes[i] ?? 100))}%`;
}

export function keepFormulasFitting(): void {
  let frame = 0;
  const soon = (): void => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(fit);
  };
  new MutationObserver(soon).observe(document.body, { childList: true, subtree: true });
  document.fonts.addEventListener("loadingdone", soon);
  addEventListener("resize", soon);
}
