import { isSecret } from "@sidelight/sdk/fields";
import { labelsOf, namedBy } from "./labels.ts";
import { HIDDEN, type Secret, secretNamed } from "./secretWords.ts";
import { isDotted } from "./sight.ts";
import { closest, descendantsOf } from "./tree.ts";

/** A shorter secret would be found in other words and numbers by chance. */
const SHORTEST_COPY = 6;
/** No page copies a secret to these, and masking them would tell that a password is the word "password". */
export const PLAIN_ATTRIBUTES = /^(type|name|id|class|for|role|autocomplete)$/;
const HOLDS_NO_TEXT = /^(checkbox|radio|button|submit|reset|image|file)$/;

/** A field stays secret after a "show password" button has changed it. */
const known = new WeakMap<Element, Secret>();

export type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

export function isField(element: Element): element is Field {
  return (
    element instanceof HTMLInputElement ||
    element instanceof HTMLTextAreaElement ||
    element instanceof HTMLSelectElement
  );
}

export function secretOf(element: Element): Secret | undefined {
  if (!isField(element) || HOLDS_NO_TEXT.test(element.type)) return undefined;
  const secret = known.get(element) ?? judge(element);
  if (secret) known.set(element, secret);
  return secret;
}

/** One of several short fields has only their group's caption to go by. */
function captionsOf(field: Field): Element[] {
  const isPart = field instanceof HTMLInputElement && field.maxLength > 0 && field.maxLength <= 6;
  const group = isPart ? closest(field, "fieldset,[role=group]") : null;
  const first = group?.firstElementChild;
  const shared = first instanceof HTMLLegendElement ? [first] : group ? namedBy(group, "aria-labelledby") : [];
  return [...labelsOf(field), ...namedBy(field, "aria-labelledby"), ...shared];
}

function judge(field: Field): Secret | undefined {
  const written = ["name", "id", "autocomplete", "aria-label", "placeholder"].map((name) => field.getAttribute(name));
  const captions = captionsOf(field).map((caption) => caption.textContent.slice(0, 100));
  const named = secretNamed([...written, ...captions].join(" "));
  if (/(^| )cc-/i.test(field.getAttribute("autocomplete") ?? "")) return "payment";
  // To the SDK, an e-mail's "bcc-field" is a card's, and a "one-time-gift" is a code.
  const isSecretToSdk = isSecret(field as HTMLInputElement) && !/cc-|one-time/i.test(field.name + field.id);
  return (
    named ?? (field.type === "password" || isDotted(getComputedStyle(field)) || isSecretToSdk ? "password" : undefined)
  );
}

/** Masks what the secret fields hold now in a text that the page may have copied it to, such as an attribute. */
export function copyMasker(): (text: string) => string {
  const values = new Set<string>();
  for (const node of descendantsOf(document.documentElement)) {
    if (!(node instanceof HTMLInputElement) || !node.value || !secretOf(node)) continue;
    values.add(node.value).add(JSON.stringify(node.value).slice(1, -1));
  }
  const long = [...values].filter(({ length }) => length >= SHORTEST_COPY).slice(0, 100);
  const mask = (text: string): string => long.reduce((rest, value) => rest.replaceAll(value, HIDDEN), text);
  return (text) => (text.length >= 3 && values.has(text) ? HIDDEN : mask(text));
}

/** What a field holds, as the model may know it. */
export function shownValue(field: Field): string {
  if (field.value !== "" && (secretOf(field) || field.type === "hidden")) return HIDDEN;
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ label }) => label).join(", ");
  return field.value;
}
