import { is, lineageOf, tagOf } from "./tree.ts";

/** Set inside a box of no size or off the page, to the position that escapes that box. A fixed element always does. */
export type Clip = "absolute" | "fixed" | undefined;

export interface Sight {
  style: CSSStyleDeclaration;
  /** False still leaves its descendants a chance. */
  isShown: boolean;
  clip: Clip;
}

export const NEVER_READ = /^(script|style|noscript|template)$/;
/** Pages hide these behind a picture of their own, and they still work. */
const RESTYLED = "input[type=checkbox],input[type=radio],input[role=combobox],select";

/** Nothing, if neither the element nor anything in it can be seen. */
export function sightOf(element: Element, outer: Clip): Sight | undefined {
  if (NEVER_READ.test(tagOf(element))) return undefined;
  const style = getComputedStyle(element);
  if (style.display !== "contents" && !element.checkVisibility()) return undefined;
  // What fades in is about to be seen, and a hidden tab may never draw it.
  if (style.opacity === "0" && !is(element, RESTYLED) && element.getAnimations().length === 0) return undefined;
  const { position } = style;
  const inherited = position === "fixed" || position === outer ? undefined : outer;
  let clip = inherited ?? (clips(element, style) ? "absolute" : undefined);
  if (clip && (position !== "static" || style.transform !== "none")) clip = "fixed";
  return { style, clip, isShown: !clip && style.visibility === "visible" };
}

function clips(element: Element, style: CSSStyleDeclaration): boolean {
  const { overflow, position, display } = style;
  const isLoose = position === "absolute" || position === "fixed";
  if ((overflow === "visible" && !isLoose) || display === "inline" || display === "contents") return false;
  if (element === document.documentElement || element === document.body || is(element, RESTYLED)) return false;
  const { width, height, right, bottom } = element.getBoundingClientRect();
  if ((width <= 1 && style.overflowX !== "visible") || (height <= 1 && style.overflowY !== "visible")) return true;
  if (!isLoose) return false;
  if (/^rect\(([01]px,? ?){4}\)$/.test(style.getPropertyValue("clip"))) return true;
  // The offset tells an element that was put off the page from one that was scrolled away.
  return (right < 0 && parseFloat(style.left) < -500) || (bottom < 0 && parseFloat(style.top) < -500);
}

/** Drawn as a password is. */
export function isDotted(style: CSSStyleDeclaration): boolean {
  return /disc|circle|square/.test(style.getPropertyValue("-webkit-text-security"));
}

/** Whether the text that is directly in the element can be seen. */
export function showsText(element: Element, { style, isShown }: Sight): boolean {
  if (!isShown || style.contentVisibility === "hidden" || is(element, "details:not([open])")) return false;
  const isPainted = (each: Element): boolean => getComputedStyle(each).backgroundClip.includes("text");
  const isClear = /^rgba\(.*, 0\)$/.test(style.color) && !lineageOf(element).some(isPainted);
  return !isClear && !isDotted(style) && parseFloat(style.fontSize) >= 2 && !(parseFloat(style.textIndent) < -500);
}

export function isVisible(element: Element): boolean {
  let sight: Sight | undefined;
  for (const each of lineageOf(element).reverse()) {
    sight = sightOf(each, sight?.clip);
    if (!sight) return false;
  }
  return sight?.isShown ?? false;
}
