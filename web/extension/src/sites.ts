import type { HostRule } from "@sidelight/client";

/** Undefined for anything but a whole http(s) address. */
export function webUrl(address: string): URL | undefined {
  try {
    const url = new URL(address);
    return url.protocol === "http:" || url.protocol === "https:" ? url : undefined;
  } catch {
    return undefined;
  }
}

function hostOf(url: URL): string {
  return url.hostname.replace(/\.+$/, "");
}

function portOf(url: URL): number {
  return Number(url.port || (url.protocol === "https:" ? 443 : 80));
}

export function isLoopback(url: URL): boolean {
  return /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/.test(hostOf(url));
}

/** `chatUrl` is off limits whatever the rules say: an agent that could use the chat could approve its own calls. */
export function isOffLimits(address: string, rules: readonly HostRule[], chatUrl: string): boolean {
  const [url, chat] = [webUrl(address), webUrl(chatUrl)];
  if (!url || !chat) return true;
  const [host, port] = [hostOf(url), portOf(url)];
  return [...rules, { host: hostOf(chat), port: portOf(chat), subdomains: false }].some(
    (rule) =>
      (host === rule.host || (rule.subdomains && host.endsWith(`.${rule.host}`))) && (rule.port ?? port) === port,
  );
}

export const OWN_PAGES = "Sidelight's own pages cannot be granted.";

/** The origin of a site as a person types it. Undefined if it is not exactly one site. */
export function readSite(typed: string): string | undefined {
  const text = typed.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+([/?#]|$))/i.test(text);
  const url = webUrl(hasScheme ? text : `https://${text}`);
  if (!url || url.username || url.password || url.hostname.length > 253) return undefined;
  // Chrome would take a star for a wildcard.
  if (!/^([\w-]+(\.[\w-]+)*\.?|\[[\da-f:]+\])$/.test(url.hostname)) return undefined;
  return !hasScheme && isLoopback(url) ? webUrl(`http://${text}`)?.origin : url.origin;
}

/** The port is spelled out, because a pattern without one covers every port. */
export function matchPattern(origin: string): string {
  const url = new URL(origin);
  return `${url.protocol}//${url.hostname}:${portOf(url)}/*`;
}
