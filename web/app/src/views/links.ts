const MAX_URL_CHARS = 4096;

/** The address, if it is one that a frame may offer to the person: http or https, with no credentials in it. */
export function webAddress(value: unknown): URL | undefined {
  if (typeof value !== "string" || value.length > MAX_URL_CHARS || !URL.canParse(value)) return undefined;
  const url = new URL(value);
  return /^https?:$/.test(url.protocol) && url.username === "" && url.password === "" ? url : undefined;
}
