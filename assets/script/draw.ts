// Shows and hides chips, in the font and colours of their blocks.

import { placeOf, type Chip } from "./chip";
import { nameOf } from "./data";
import { lineage, part, prose } from "./dom";
import { boxOf, overlaps, rect, view, within } from "./geometry";
import { controlsIn, isClear } from "./ink";
import { move } from "./layer";
import { nameOfPassage } from "./paragraph";
import { selected } from "./selection";
import { findSpot, reachOf, windowOn, type Spot } from "./spot";

/** Matches a computed colour that has an alpha. */
const SEE_THROUGH = /rgba|\//;

/** The chips on show. Each spot is relative to what it moves with: its block, or for a bar the screen. */
export const shown = new Map<Chip, Spot>();

/** Shows just these chips, each near a height on the screen. One that has a good place keeps it. */
export function show(wanted: Map<Chip, number>): void {
  for (const chip of shown.keys()) if (!wanted.has(chip)) conceal(chip);
  const taken: DOMRect[] = [];
  for (const [chip, y] of wanted) {
    if (!isInPlace(chip, taken)) draw(chip, y, taken);
    const isSecondBar = taken.length && shown.get(chip)?.shape === "bar";
    if (isSecondBar) conceal(chip);
    else taken.push(boxOf(chip.box));
  }
}

export function isOnScreen(chip: Chip): boolean {
  return overlaps(reachOf(chip), windowOn(placeOf(chip)));
}

function isInPlace(chip: Chip, taken: DOMRect[]): boolean {
  const spot = shown.get(chip);
  if (!spot) return false;
  const box = follow(chip, spot);
  if (taken.some((other) => overlaps(box, other))) return false;
  if (spot.shape === "bar") return within(box, view());
  // It scrolls with its block, and so onto whatever stays, such as the contents in the margin.
  return within(box, windowOn(placeOf(chip))) && (chip.box.matches(":hover") || isClear(box, controlsIn(view())));
}

function draw(chip: Chip, y: number, taken: DOMRect[]): void {
  conceal(chip); // Nothing may be left of an earlier shape.
  const passage = quotedPassage(chip);
  const name = passage ? nameOfPassage(passage) : nameOf(chip.block).replace(/ \(.*\)/, ""); // There is little room.
  chip.box.append(part("cg-name", ...prose(name)));
  chip.box.classList.add("cg-shown");
  chip.box.classList.toggle("cg-quoting", !!passage);
  paint(chip);
  const { shape, box } = findSpot(chip, y, taken);
  const origin = originOf(chip, shape);
  const spot = { shape, box: rect(box.x - origin.x, box.y - origin.y, box.width, box.height) };
  chip.box.dataset.shape = shape;
  shown.set(chip, spot);
  follow(chip, spot);
}

/** The paragraph or display that a chip quotes as a whole, and is named after. */
function quotedPassage(chip: Chip): Element | undefined {
  return chip === selected?.chip || chip.passage?.matches(".cg-note") ? undefined : chip.passage;
}

function originOf(chip: Chip, shape: string): DOMRect {
  return shape === "bar" ? view() : boxOf(placeOf(chip));
}

/** Moves a chip to its spot, and returns where that is on the screen. */
function follow(chip: Chip, { shape, box }: Spot): DOMRect {
  const origin = originOf(chip, shape);
  const target = rect(origin.x + box.x, origin.y + box.y, box.width, box.height);
  chip.box.style.transform = "";
  const { x, y } = boxOf(chip.box);
  move(chip.box, target.x - x, target.y - y);
  return target;
}

/** Keeps the chips at their blocks while the page scrolls. */
export function keepUp(): void {
  for (const [chip, spot] of shown) follow(chip, spot);
}

export function conceal(chip: Chip): void {
  const { box } = chip;
  shown.delete(chip);
  box.classList.remove("cg-shown");
  box.querySelector(".cg-name")?.remove();
  box.removeAttribute("data-shape");
  box.style.cssText = "";
}

/** The block's own font, text colour and background, unless the two are too alike. */
export function paint(chip: Chip): void {
  const { box } = chip;
  const element = placeOf(chip);
  const backgrounds = lineage(element).map((e) => getComputedStyle(e).backgroundColor);
  const { color, fontFamily, colorScheme } = getComputedStyle(element);
  const backgroundColor = backgrounds.find((colour) => !SEE_THROUGH.test(colour)) ?? "Canvas";
  Object.assign(box.style, { fontFamily, colorScheme, backgroundColor });
  const ink = luminance(color);
  const paper = luminance(getComputedStyle(box).backgroundColor);
  const faint = Math.max(ink / paper, paper / ink) < 4.5 || SEE_THROUGH.test(color);
  const plainInk = paper < 0.229 ? "#fff" : "#000"; // At 0.229 the two do equally well.
  box.style.color = faint ? plainInk : color;
}

/** WCAG's relative luminance plus its 0.05 of glare. NaN for a colour in another space than sRGB. */
function luminance(colour: string): number {
  const channels = colour.split(/[(,)]/);
  return [0.2126, 0.7152, 0.0722].reduce((sum, weight, i) => sum + weight * ((Number(channels[i + 1]) + 14) / 269) ** 2.4, 0.05);
}
