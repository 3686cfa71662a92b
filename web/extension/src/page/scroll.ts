import { DOCUMENT, type Key } from "./key.ts";
import { elementOf } from "./refs.ts";
import { isVisible } from "./sight.ts";
import { descendantsOf, lineageOf } from "./tree.ts";

function overflows(element: Element): boolean {
  return element.scrollHeight > element.clientHeight + 1;
}

function scrolls(element: Element): boolean {
  return (
    element !== document.documentElement &&
    overflows(element) &&
    /auto|scroll/.test(getComputedStyle(element).overflowY)
  );
}

/** Many apps keep the page still, and scroll one large part of it. */
function mainScroller(page: Element): Element {
  if (page.scrollHeight > page.clientHeight * 1.1) return page;
  let [best, bestArea] = [page, overflows(page) ? (innerWidth * innerHeight) / 4 : 0];
  for (const node of descendantsOf(document.documentElement)) {
    if (!(node instanceof Element)) continue;
    const area = node.clientWidth * node.clientHeight;
    if (area > bestArea && scrolls(node) && isVisible(node)) [best, bestArea] = [node, area];
  }
  return best;
}

export function scroll(key: Key, pixels: number): string {
  const page = document.scrollingElement ?? document.documentElement;
  const around = key === DOCUMENT ? mainScroller(page) : lineageOf(elementOf(key)).find(scrolls);
  // The body's overflow usually belongs to the page.
  const isPage = around === document.body && getComputedStyle(document.documentElement).overflowY === "visible";
  const scroller = around && !isPage ? around : page;
  const before = scroller.scrollTop;
  scroller.scrollBy({ top: pixels, behavior: "instant" });
  const moved = Math.round(Math.abs(scroller.scrollTop - before));
  if (moved === 0) return `It is already at the ${pixels > 0 ? "bottom" : "top"}.`;
  const place = `${Math.round(Math.abs(scroller.scrollTop))} of ${scroller.scrollHeight - scroller.clientHeight}`;
  return `Scrolled ${pixels > 0 ? "down" : "up"} ${moved} pixels, to ${place}.`;
}
