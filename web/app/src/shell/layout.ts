import { Store } from "@sidelight/client";
import { route } from "../router";
import { recall, remember } from "../storage";

// The same width as in the stylesheets.
const phoneQuery = matchMedia("(max-width: 767px)");

export const isPhone = new Store(phoneQuery.matches);

/** On a phone the sidebar is a drawer, which starts closed. Elsewhere it stays as it was left. */
export const sidebarOpen = new Store(restingState());

function restingState(): boolean {
  return !phoneQuery.matches && recall("localStorage", "sidebar") !== "closed";
}

export function showSidebar(open: boolean): void {
  if (!isPhone.get()) remember("localStorage", "sidebar", open ? "" : "closed");
  sidebarOpen.set(open);
}

phoneQuery.addEventListener("change", () => {
  isPhone.set(phoneQuery.matches);
  sidebarOpen.set(restingState());
});

route.subscribe(() => isPhone.get() && sidebarOpen.set(false));
