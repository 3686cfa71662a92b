// A field's own `labels` searches the whole document, which a form of many fields would do for each of them.

const indexes = new Map<Node, Map<Element | null, HTMLLabelElement[]>>();

export function labelsOf(field: Element): HTMLLabelElement[] {
  const root = field.getRootNode() as Document | ShadowRoot;
  let index = indexes.get(root);
  if (!index) {
    indexes.set(root, (index = new Map<Element | null, HTMLLabelElement[]>()));
    for (const label of root.querySelectorAll("label")) {
      const labels = index.get(label.control) ?? [];
      if (labels.length < 10) index.set(label.control, [...labels, label]);
    }
    // It holds only until the page runs again.
    queueMicrotask(() => indexes.clear());
  }
  return index.get(field) ?? [];
}
