// Browser storage can be blocked or full. Nothing kept in it is essential, so both failures are ignored.

type Area = "localStorage" | "sessionStorage";

export const STORAGE_PREFIX = "sidelight.";

export function recall(area: Area, key: string): string | undefined {
  try {
    return window[area].getItem(STORAGE_PREFIX + key) ?? undefined;
  } catch {
    return undefined;
  }
}

/** An empty value forgets the key. */
export function remember(area: Area, key: string, value: string): void {
  try {
    if (value) window[area].setItem(STORAGE_PREFIX + key, value);
    else window[area].removeItem(STORAGE_PREFIX + key);
  } catch {
    return;
  }
}

export function forgetAll(area: Area): void {
  try {
    for (const key of Object.keys(window[area])) if (key.startsWith(STORAGE_PREFIX)) window[area].removeItem(key);
  } catch {
    return;
  }
}
