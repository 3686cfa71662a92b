// Browser storage can be blocked or full. Nothing kept in it is essential, so both failures are ignored.

type Area = "localStorage" | "sessionStorage";

export const STORAGE_PREFIX = "sidelight.";

/** Of the keys that outlast their tab but not a sign-out. */
export const DRAFT_PREFIX = "draft.";

const PERSON_KEY = "person";
const THEME_KEY = `${STORAGE_PREFIX}theme`;

/** Once set, this page is on its way out, and what it holds in memory must not be stored for the next person. */
let isLeaving = false;

export function recall(area: Area, key: string): string | undefined {
  try {
    return window[area].getItem(STORAGE_PREFIX + key) ?? undefined;
  } catch {
    return undefined;
  }
}

/** An empty value forgets the key. */
export function remember(area: Area, key: string, value: string): void {
  if (isLeaving) return;
  try {
    if (value) window[area].setItem(STORAGE_PREFIX + key, value);
    else window[area].removeItem(STORAGE_PREFIX + key);
  } catch {
    return;
  }
}

export function keysIn(area: Area, prefix: string): string[] {
  try {
    const keys = Object.keys(window[area]).filter((key) => key.startsWith(STORAGE_PREFIX + prefix));
    return keys.map((key) => key.slice(STORAGE_PREFIX.length));
  } catch {
    return [];
  }
}

/** False from when someone else signs in in another tab until this one has noticed. */
export function isStorageOurs(): boolean {
  return recall("localStorage", PERSON_KEY) === recall("sessionStorage", PERSON_KEY);
}

/** Marks what is stored as this person's, after dropping another's. True if it dropped any: the page must reload. */
export function claimStorage(personId: string): boolean {
  const areas: Area[] = ["sessionStorage", "localStorage"];
  const foreign = areas.filter((area) => (recall(area, PERSON_KEY) ?? personId) !== personId);
  for (const area of foreign) forgetAll(area);
  for (const area of areas) remember(area, PERSON_KEY, personId);
  isLeaving ||= foreign.length > 0;
  return isLeaving;
}

/** For when someone signs in in another tab, which changes the cookie under this one. */
export function onClaimedElsewhere(listener: () => void): void {
  addEventListener("storage", ({ key, newValue }) => key === STORAGE_PREFIX + PERSON_KEY && newValue && listener());
}

/** The page must load again afterwards. */
export function abandonTab(): void {
  forgetAll("sessionStorage");
  for (const key of keysIn("localStorage", DRAFT_PREFIX)) remember("localStorage", key, "");
  isLeaving = true;
}

/** The theme is the browser's, and stays. */
function forgetAll(area: Area): void {
  try {
    const keys = Object.keys(window[area]).filter((key) => key.startsWith(STORAGE_PREFIX) && key !== THEME_KEY);
    for (const key of keys) window[area].removeItem(key);
  } catch {
    return;
  }
}
