import { is, lineageOf } from "./tree.ts";

export interface Sight {
  style: CSSStyleDeclaration;
  /** False still leaves its descendants a chance. */
  isShown: boolean;
  /** It lies in a box of no size or off the page, which only a fixed element escapes. */
  isClipped: boolean;
}

export const NEVER_READ = /^(script|style|noscript|template)$/;
/** Pages hide these behind a picture of their own, and they still work. */
const RESTYLED = "input[type=checkbox],input[type=radio],select";

/** Nothing, if neither the element nor anything in it can be seen. */
export function sightOf(element: Element, isInClipped: boolean): Sight | undefined {
  if (NEVER_READ.test(element.localName)) return undefined;
  const style = getComputedStyle(element);
  if (style.display !== "contents" && !element.checkVisibility()) return undefined;
  // What fades in is about to be seen, and a hidden tab may never draw it.
  if (style.opacity === "0" && !is(element, RESTYLED) && element.getAnimations().length === 0) return undefined;
  const isClipped = (isInClipped && style.position !== "fixed") || clips(element, style);
  return { style, isClipped, isShown: !isClipped && style.visibility === "visible" };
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

/** Whether the text that is directly in the element can be seen. */
export function showsText(element: Element, { style, isShown }: Sight): boolean {
  if (!isShown || style.contentVisibility === "hidden" || is(element, "details:not([open])")) return false;
  const isClear = /^rgba\(.*, 0\)$/.test(style.color) && style.backgroundImage === "none";
  return !isClear && parseFloat(style.fontSize) >= 2 && !(parseFloat(style.textIndent) < -500);
}

export function isVisible(element: Element): boolean {
  let sight: Sight | undefined;
  for (const each of lineageOf(element).reverse()) {
    sight = sightOf(each, sight?.isClipped ?? false);
    if (!sight) return false;
  }
  return sight?.isShown ?? false;
}
