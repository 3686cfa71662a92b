/** Remembers what `work` gives for each root, but only until the page runs again and may change it. */
export function briefly<Root extends Node, Value>(work: (root: Root) => Value): (root: Root) => Value {
  const known = new Map<Root, Value>();
  return (root) => {
    if (known.size === 0) queueMicrotask(() => known.clear());
    const value = known.get(root) ?? work(root);
    known.set(root, value);
    return value;
  };
}
