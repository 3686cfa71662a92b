import { Store } from "@sidelight/client";
import { useStore } from "./ui/useStore";

const PAGES = ["apps", "archive", "connections", "inbox", "invite", "settings", "setup", "tools"] as const;
const ADMIN_SECTIONS = ["people", "usage", "audit"] as const;

export type AdminSection = (typeof ADMIN_SECTIONS)[number];

export type Route =
  | { page: "chat"; threadId?: string }
  | { page: "app"; appId: string; threadId?: string }
  | { page: "admin"; section: AdminSection; search: string }
  | { page: (typeof PAGES)[number] | "unknown" };

const base = new URL(document.baseURI).pathname;

// A server with a sub-path also answers at its own root.
if (!location.pathname.startsWith(base)) {
  const path = `${location.pathname}/` === base ? "" : location.pathname.slice(1);
  history.replaceState(null, "", base + path + location.search + location.hash);
}

export const route = new Store(currentRoute());
addEventListener("popstate", () => route.set(currentRoute()));

function currentRoute(): Route {
  const path = location.pathname.slice(base.length).replace(/\/$/, "");
  if (path === "") return { page: "chat" };
  const page = PAGES.find((name) => name === path);
  if (page) return { page };
  const section = path === "admin" ? "people" : ADMIN_SECTIONS.find((name) => `admin/${name}` === path);
  if (section) return { page: "admin", section, search: location.search };
  const appId = decoded(/^apps\/([^/]+)$/.exec(path)?.[1]);
  if (appId) return { page: "app", appId, threadId: /[?&]chat=([\w-]+)/.exec(location.search)?.[1] };
  const threadId = /^threads\/([\w-]+)$/.exec(path)?.[1];
  return threadId ? { page: "chat", threadId } : { page: "unknown" };
}

function decoded(segment = ""): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

export function useRoute(): Route {
  return useStore(route);
}

export function isOpen(threadId: string | undefined): boolean {
  const current = route.get();
  return (current.page === "chat" || current.page === "app") && current.threadId === threadId;
}

export function openThreadId(): string | undefined {
  const current = route.get();
  return "threadId" in current ? current.threadId : undefined;
}

export function openAppId(): string | undefined {
  const current = route.get();
  return current.page === "app" ? current.appId : undefined;
}

/** Paths are relative to the deployment, so the first page is "". */
export function hrefOf(path: string): string {
  return base + path;
}

export function threadPath(threadId: string): string {
  return `threads/${threadId}`;
}

export function appPath(appId: string, threadId?: string): string {
  return `apps/${encodeURIComponent(appId)}${threadId === undefined ? "" : `?chat=${threadId}`}`;
}

/** A thread opens beside its app if that is open already, so that the app is not lost. */
export function pathOf(thread: { id: string; appId?: string }, appId = openAppId()): string {
  return appId !== undefined && thread.appId === appId ? appPath(appId, thread.id) : threadPath(thread.id);
}

export function newThreadPath(): string {
  const appId = openAppId();
  return appId === undefined ? "" : appPath(appId);
}

export function navigate(path: string, options: { replace?: boolean } = {}): void {
  if (options.replace || hrefOf(path) === location.pathname + location.search)
    history.replaceState(null, "", hrefOf(path));
  else history.pushState(null, "", hrefOf(path));
  route.set(currentRoute());
}
