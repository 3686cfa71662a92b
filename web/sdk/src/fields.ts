const secrets = new WeakSet<EventTarget>();

/** From now on, a field stays secret after a "show password" button has changed its type. */
export function watchFields(): void {
  const observer = new MutationObserver((changes) => {
    for (const { oldValue, target } of changes) if (oldValue === "password") secrets.add(target);
  });
  const watch = (node: Node): void =>
    observer.observe(node, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
  watch(document);
  // An observer does not see into shadow roots, so each is watched once something in it has been clicked or focused.
  for (const type of ["click", "focusin"]) {
    addEventListener(type, (event) => watch((event.composedPath()[0] as Node).getRootNode()), true);
  }
}

export function isSecret(field: HTMLInputElement): boolean {
  return secrets.has(field) || /passw|one-time|cc-/i.test(field.type + field.autocomplete + field.name + field.id);
}

/** What an input, a text area or a select holds, unless it is a secret. */
export function valueOf(field: HTMLInputElement): string {
  const { type, value, checked, selectedOptions } = field as HTMLInputElement & HTMLSelectElement;
  if (/checkbox|radio/.test(type)) return checked ? "[checked]" : "[not checked]";
  if (isSecret(field)) return "[hidden]";
  return selectedOptions ? [...selectedOptions].map(({ label }) => label).join(", ") : value;
}
