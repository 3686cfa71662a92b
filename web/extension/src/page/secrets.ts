import { isSecret } from "@sidelight/sdk/fields";
import { normalise } from "./words.ts";
import { labelsOf } from "./labels.ts";

export const HIDDEN = "[hidden]";

const PAYMENT =
  / (cc ?(num|number|csc|exp)|card ?(number|num|no|code|expiry|verification)|credit ?card|cv[vc]2?|csc|iban|kartennummer) /;
const PASSWORD =
  / (pass(word|code|phrase|wort)|pwd|pin|t?otp|2fa|mfa|one time|(verification|security|authentication|recovery) code) /;
const HOLDS_NO_TEXT = /^(checkbox|radio|button|submit|reset|image|file)$/;

/** A field stays secret after a "show password" button has changed it. */
const known = new WeakMap<Element, Secret>();

export type Secret = "password" | "payment";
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

function judge(field: Field): Secret | undefined {
  const written = ["name", "id", "autocomplete", "aria-label", "placeholder"].map((name) => field.getAttribute(name));
  const labels = labelsOf(field).map((label) => label.textContent.slice(0, 100));
  const hints = normalise([...written, ...labels].join(" "));
  if (/(^| )cc-/i.test(field.getAttribute("autocomplete") ?? "") || PAYMENT.test(hints)) return "payment";
  const isDotted = getComputedStyle(field).getPropertyValue("-webkit-text-security").replace("none", "") !== "";
  // To the SDK, an e-mail's "bcc-field" is a card's.
  const isSecretToSdk = isSecret(field as HTMLInputElement) && !/cc-/i.test(field.name + field.id);
  return field.type === "password" || isDotted || isSecretToSdk || PASSWORD.test(hints) ? "password" : undefined;
}

/** What a field holds, as the model may know it. */
export function shownValue(field: Field): string {
  if (field.value !== "" && (secretOf(field) || field.type === "hidden")) return HIDDEN;
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ label }) => label).join(", ");
  return field.value;
}
