import type { Readable } from "@sidelight/client";
import { useSyncExternalStore } from "react";

export function useStore<T>(store: Readable<T>): T {
  return useSyncExternalStore(store.subscribe, store.get);
}

/** Renders again only when the selected value changes, so `select` must not build a new object. */
export function useSelected<T, Selected>(store: Readable<T>, select: (value: T) => Selected): Selected {
  return useSyncExternalStore(store.subscribe, () => select(store.get()));
}
