declare const self: ServiceWorkerGlobalScope;

/** The server's own addresses: sign-in, downloads, frames and files. */
const NOT_A_PAGE = /^(api|login|frames|mcp)([/?#]|$)|^[^?#]*\./;

export function homeUrl(): string {
  return self.registration.scope;
}

export function isClientPage(url: string): boolean {
  return url.startsWith(homeUrl()) && !NOT_A_PAGE.test(url.slice(homeUrl().length));
}
