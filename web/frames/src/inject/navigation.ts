import { OPEN_LINK, RELOAD } from "../dialect.ts";
import { type HostLink, HOST_TIMEOUT_MS } from "../guest/connect.ts";
import type { Params } from "../rpc.ts";

const NO_DOWNLOADS = "A view cannot download a file. Show the data instead.";

/** The browser blocks every way out of a view and leaves an error page, so honest attempts go to the host instead. */
export function routeNavigation({ peer }: HostLink, report: (error: string) => void): void {
  const ask = (method: string, params: Params): void => {
    peer.request(method, params, HOST_TIMEOUT_MS).catch(() => {});
  };
  const openLink = (url: string): void => {
    if (/^https?:\/\//i.test(url.trim())) ask(OPEN_LINK, { url: url.trim() });
  };

  const followLink = (event: MouseEvent): void => {
    const link = event.composedPath().find((node) => node instanceof Element && node.matches("a[href], area[href]"));
    const href = (link as Element | undefined)?.getAttribute("href");
    if (typeof href !== "string" || event.defaultPrevented || /^\s*(#|javascript:)/i.test(href)) return;
    event.preventDefault();
    if ((link as Element).hasAttribute("download") && /^(blob|data):/i.test(href)) report(NO_DOWNLOADS);
    else if (event.isTrusted && event.button < 2) openLink(href);
  };
  // An export button usually clicks a link that is in no document, so that no event reaches the window.
  HTMLAnchorElement.prototype.click = function () {
    if (!this.isConnected && this.hasAttribute("download")) report(NO_DOWNLOADS);
    else HTMLElement.prototype.click.call(this);
  };
  addEventListener("click", followLink);
  addEventListener("auxclick", followLink);

  window.open = (url) => {
    openLink(String(url));
    return null;
  };

  // On the window, so that the page's own handlers have run.
  addEventListener("submit", (event) => {
    const method = event.submitter?.getAttribute("formmethod") ?? (event.target as Element).getAttribute("method");
    if (method?.toLowerCase() !== "dialog") event.preventDefault();
  });

  // An opaque origin gets no such event. There the host notices that the page has gone.
  const { navigation } = window as { navigation?: EventTarget };
  navigation?.addEventListener("navigate", (event) => {
    const { navigationType, destination } = event as NavigateEvent;
    if (destination.sameDocument) return;
    event.preventDefault();
    if (!navigator.userActivation.isActive) report("The page tried to go to another address, which a view may not do.");
    // "Play again" is often `location.reload()`, and by then the signed address has expired.
    else if (navigationType === "reload") ask(RELOAD, {});
    else if (!destination.url.startsWith(location.origin)) openLink(destination.url);
  });
}
