import { cardSpans } from "./cards.ts";
import { normalise } from "./words.ts";

export const HIDDEN = "[hidden]";

export type Secret = "password" | "payment";

const PAYMENT =
  / (cc ?(num|number|csc|exp)|card ?(number|num|no|code|expiry|verification)|credit ?card|cv[vc]|csc|iban|kartennummer) /;
const PASSWORD =
  / (pass(word|wd|code|phrase|wort)|pwd?|pin|t?otp|2fa|mfa|(one time|verification|security|authentication|recovery) code) /;

/** The secret that a field or a parameter of that name holds. */
export function secretNamed(name: string): Secret | undefined {
  // The parts of one secret are numbered, as in `otp1`.
  const words = normalise(name.replace(/(\p{L})(\d)/gu, "$1 $2"));
  return PAYMENT.test(words) ? "payment" : PASSWORD.test(words) ? "password" : undefined;
}

/** A form can send its secrets in the address, which is also the title of a page that has none. */
export function maskAddress(address: string): string {
  return address
    .replace(/^(https?:\/\/)[^/?#@\s]*@/, "$1")
    .replace(/(?<=[?&#])([^=?&#]{1,100})=([^?&#]+)/g, (whole, name: string, value: string) => {
      if (secretNamed(name.replace(/%[\da-f]{2}/gi, " "))) return `${name}=${HIDDEN}`;
      return cardSpans(value.replace(/\+|%20/g, " ")).length > 0 ? `${name}=[card number]` : whole;
    });
}
