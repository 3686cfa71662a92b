import { briefly } from "./briefly.ts";

/** A field's own `labels` searches the whole document, which a form of many fields would do for each of them. */
const labelsIn = briefly((root: Document | ShadowRoot) => {
  const index = new Map<Element | null, HTMLLabelElement[]>();
  for (const label of root.querySelectorAll("label")) {
    const labels = index.get(label.control) ?? [];
    if (labels.length < 10) index.set(label.control, [...labels, label]);
  }
  return index;
});

export function labelsOf(field: Element): HTMLLabelElement[] {
  return labelsIn(field.getRootNode() as Document | ShadowRoot).get(field) ?? [];
}

/** The elements whose ids are in one of the element's attributes. */
export function namedBy(element: Element, attribute: string): Element[] {
  const root = element.getRootNode() as Document | ShadowRoot;
  return (element.getAttribute(attribute)?.split(/\s+/, 10) ?? []).flatMap((id) => root.getElementById(id) ?? []);
}
