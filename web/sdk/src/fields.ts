import { valueOf } from "./picking.ts";

/** Starts watching for passwords, and returns the reader of a field's value, which never gives one away. */
export function watchFields(): (field: HTMLInputElement) => string {
  // A field stays secret after a "show password" button has changed its type.
  const secrets = new WeakSet<Node>();
  new MutationObserver((changes) => {
    for (const { oldValue, target } of changes) if (oldValue === "password") secrets.add(target);
  }).observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });

  return (field) => (secrets.has(field) ? "[hidden]" : valueOf(field));
}
