import { Store } from "@sidelight/client";
import { route } from "../router";
import { recall, remember } from "../storage";

// The same width as in the stylesheets.
const phoneQuery = matchMedia("(max-width: 767px)");
// Too narrow for the sidebar, an app and its chat.
const narrowQuery = matchMedia("(max-width: 1199px)");

export const isPhone = new Store(phoneQuery.matches);

/** On a phone the sidebar is a drawer, which starts closed. Elsewhere it stays as it was left. */
export const sidebarOpen = new Store(restingState());

function restingState(): boolean {
  return !phoneQuery.matches && !isCrowded() && recall("localStorage", "sidebar") !== "closed";
}

function isCrowded(): boolean {
  return narrowQuery.matches && route.get().page === "app";
}

export function showSidebar(open: boolean): void {
  if (!isPhone.get()) remember("localStorage", "sidebar", open ? "" : "closed");
  sidebarOpen.set(open);
}

phoneQuery.addEventListener("change", () => {
  isPhone.set(phoneQuery.matches);
  sidebarOpen.set(restingState());
});

let crowded = isCrowded();

function makeRoom(): void {
  if (isPhone.get() || crowded !== isCrowded()) sidebarOpen.set(restingState());
  crowded = isCrowded();
}

route.subscribe(makeRoom);
narrowQuery.addEventListener("change", makeRoom);
