import { createApi, Store } from "@sidelight/client";

/** True once the server has refused this browser's credential. */
export const signedOut = new Store(false);

export const api = createApi({ baseUrl: document.baseURI, onSignedOut: () => signedOut.set(true) });

/** `crypto.randomUUID` is missing on plain-http hosts other than loopback. */
export function newClientId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(16).padStart(8, "0")).join("");
}

export function describeError(error: unknown): string {
  return error instanceof Error ? error.message : "Something went wrong. Try again.";
}
