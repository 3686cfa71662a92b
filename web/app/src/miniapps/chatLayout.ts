import { Store } from "@sidelight/client";
import { isPhone } from "../shell/layout";
import { recall, remember } from "../storage";

export const DEFAULT_SHARE = 1 / 3;

/** How much of the page's width the chat takes. */
export const chatShare = new Store(recallShare());

export function resizeChat(share: number): void {
  chatShare.set(share);
  remember("localStorage", "chatShare", share === DEFAULT_SHARE ? "" : share.toFixed(4));
}

function recallShare(): number {
  const share = Number(recall("localStorage", "chatShare"));
  return share > 0 && share < 1 ? share : DEFAULT_SHARE;
}

/** On a phone the chat is a sheet, which starts shut. Elsewhere it stays as it was left. */
export function restsOpen(): boolean {
  return !isPhone.get() && recall("localStorage", "appChat") !== "shut";
}

export function rememberOpen(open: boolean): void {
  if (!isPhone.get()) remember("localStorage", "appChat", open ? "" : "shut");
}
