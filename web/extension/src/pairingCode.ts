import { fromBase64Url } from "./base64url";
import { webUrl } from "./sites";

export interface PairingCode {
  /** As the server wrote it. */
  code: string;
  chatUrl: string;
}

export const NOT_A_CODE =
  "That is not a whole pairing code. Copy all of it from Sidelight's settings: it starts with “sl1.”.";

/** Takes a code as it comes out of a message or a terminal: wrapped, quoted, or at the end of a sentence. */
export function readPairingCode(pasted: string): PairingCode | undefined {
  const unbroken = pasted.replace(/[\s\p{Cf}]/gu, "");
  const [, code, address] = /^[^\w-]*(sl1\.([\w-]+)\.[\w-]+)[^\w-]*$/.exec(unbroken) ?? [];
  const url = address === undefined ? undefined : decodeAddress(address);
  if (!code || !url || url.href !== url.origin + url.pathname || !url.pathname.endsWith("/")) return undefined;
  return { code, chatUrl: url.href };
}

function decodeAddress(encoded: string): URL | undefined {
  try {
    return webUrl(new TextDecoder("utf-8", { fatal: true }).decode(fromBase64Url(encoded)));
  } catch {
    return undefined;
  }
}
