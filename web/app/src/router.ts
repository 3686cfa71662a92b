import { Store } from "@sidelight/client";
import { useStore } from "./ui/useStore";

const PAGES = ["connections", "settings", "setup", "tools"] as const;

export type Route = { page: "chat"; threadId?: string } | { page: (typeof PAGES)[number] | "unknown" };

const base = new URL(document.baseURI).pathname;

// A server with a sub-path also answers at its own root.
if (!location.pathname.startsWith(base)) {
  const path = `${location.pathname}/` === base ? "" : location.pathname.slice(1);
  history.replaceState(null, "", base + path + location.search);
}

export const route = new Store(currentRoute());
addEventListener("popstate", () => route.set(currentRoute()));

function currentRoute(): Route {
  const path = location.pathname.slice(base.length).replace(/\/$/, "");
  if (path === "") return { page: "chat" };
  const page = PAGES.find((name) => name === path);
  if (page) return { page };
  const threadId = /^threads\/([\w-]+)$/.exec(path)?.[1];
  return threadId ? { page: "chat", threadId } : { page: "unknown" };
}

export function useRoute(): Route {
  return useStore(route);
}

export function isOpen(threadId: string | undefined): boolean {
  const current = route.get();
  return current.page === "chat" && current.threadId === threadId;
}

/** Paths are relative to the deployment, so the first page is "". */
export function hrefOf(path: string): string {
  return base + path;
}

export function threadPath(threadId: string): string {
  return `threads/${threadId}`;
}

export function navigate(path: string, options: { replace?: boolean } = {}): void {
  if (options.replace || hrefOf(path) === location.pathname) history.replaceState(null, "", hrefOf(path));
  else history.pushState(null, "", hrefOf(path));
  route.set(currentRoute());
}
