import { valueOf } from "./fields.ts";
import { childrenOf } from "./picking.ts";

const MAX_CHARS = 19_900;
const MAX_NODES = 20_000;

/** What is on screen, in reading order: text, with headings and table cells marked, and fields with their values. */
export function visibleText(): string {
  let text = "";
  let nodes = MAX_NODES;

  const visit = (element: Element, onOneLine: boolean): void => {
    const { display, visibility, opacity, whiteSpace } = getComputedStyle(element);
    // Custom checkboxes keep the real one out of sight, and its state still counts.
    const isToggle = element.matches("[type=checkbox],[type=radio]");
    const isFaded = opacity === "0" && !isToggle && !element.getAnimations().length;
    if (isFaded || (display !== "contents" && !element.checkVisibility())) return;

    const isShown = visibility === "visible";
    const isField = element.matches("input,textarea,select");
    const gap = /^(inline|contents)/.test(display) && !element.matches("br,button") ? "" : onOneLine ? " " : "\n";
    const name = ["aria-label", "alt", "placeholder"].map((name) => element.getAttribute(name)).find(Boolean);

    text += gap + (/^H\d$/.test(element.tagName) ? "# " : "");
    if (isField || element.matches("img,[role=img]")) {
      const value = isField ? valueOf(element as HTMLInputElement).replace(/^\[(.*)\]$/, "$1") : "image";
      if (isShown && (isField || name)) text += ` [${name ? `${name}: ` : ""}${value}] `;
    } else {
      for (const child of childrenOf(element)) {
        if (--nodes < 0) break;
        if (child instanceof Element) visit(child, onOneLine || element.matches("tr,label"));
        else if (child instanceof Text && isShown) {
          text += whiteSpace.startsWith("pre") ? child.data : child.data.replace(/\s+/g, " ");
        }
      }
    }
    text += display === "table-cell" ? " | " : gap;
  };

  visit(document.documentElement, false);
  text = text.replace(/\s+/g, (space) => (space.includes("\n") ? "\n" : " ")).trim();
  return nodes < 0 || text.length > MAX_CHARS ? `${text.slice(0, MAX_CHARS)}\n[The page goes on.]` : text;
}
