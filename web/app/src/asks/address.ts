// Helps a person to judge an address that a server asks them to open.

import { isLoopback } from "../loopback";

export function pageAt(address: string): URL | undefined {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url?.protocol === "http:" || url?.protocol === "https:" ? url : undefined;
}

/** The whole address, in three parts. A user name that looks like a host stays in the first. */
export function splitAtHost(url: URL): [before: string, host: string, after: string] {
  const pathStart = url.href.indexOf("/", `${url.protocol}//`.length);
  return [url.href.slice(0, pathStart - url.host.length), url.host, url.href.slice(pathStart)];
}

export function cautionsAbout(url: URL): string[] {
  return [
    (url.username || url.password) && "What comes before the @ is not the name of the site.",
    /(^|\.)xn--/.test(url.hostname) &&
      "The site’s name has letters from another alphabet, and may imitate a known one.",
    url.protocol === "http:" && !isLoopback(url) && "The page is not encrypted. Enter no password there.",
  ].filter((caution): caution is string => Boolean(caution));
}
