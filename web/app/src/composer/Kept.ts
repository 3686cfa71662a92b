import { signedOut } from "../api";
import { DRAFT_PREFIX, isStorageOurs, keysIn, recall, remember, STORAGE_PREFIX } from "../storage";

const all = new Map<string, Kept>();

/**
 * One piece of a draft in the browser's storage. The browser holds what was written last, for whichever tab comes next.
 * A tab follows that until it writes itself, and from then on holds to its own, so no tab changes what another typed.
 */
export class Kept {
  readonly #key: string;
  readonly #onFollow: (value: string) => void;
  #isOwn: boolean;
  #isFollowing = false;
  value: string;

  constructor(place: string, piece: string, onFollow: (value: string) => void) {
    this.#key = `${DRAFT_PREFIX}${piece}.${place}`;
    this.#onFollow = onFollow;
    const own = recall("sessionStorage", this.#key);
    this.#isOwn = own !== undefined;
    this.value = own ?? this.#latest();
    all.set(STORAGE_PREFIX + this.#key, this);
  }

  write(value: string): void {
    if (this.#isFollowing || value === this.value) return;
    const isLatest = this.value === this.#latest();
    this.value = value;
    this.#isOwn = true;
    remember("sessionStorage", this.#key, value);
    // Emptying this tab's draft leaves another tab's alone.
    if (value !== "" || isLatest) this.#share();
  }

  follow(): void {
    if (this.#isOwn) return;
    this.value = this.#latest();
    this.#isFollowing = true;
    this.#onFollow(this.value);
    this.#isFollowing = false;
  }

  /** Another tab may have written over it, and sent that since. */
  leave(): void {
    if (this.#isOwn && this.#latest() === "" && !signedOut.get()) this.#share();
  }

  #latest(): string {
    return (isStorageOurs() && recall("localStorage", this.#key)) || "";
  }

  #share(): void {
    if (isStorageOurs()) remember("localStorage", this.#key, this.value);
  }
}

export function keptPlaces(): Set<string> {
  return new Set(keysIn("localStorage", DRAFT_PREFIX).map(placeIn));
}

export function forgetPlace(place: string): void {
  for (const key of keysIn("localStorage", DRAFT_PREFIX)) if (placeIn(key) === place) remember("localStorage", key, "");
}

function placeIn(key: string): string {
  return key.slice(key.indexOf(".", DRAFT_PREFIX.length) + 1);
}

addEventListener("storage", ({ key }) => all.get(key ?? "")?.follow());
addEventListener("pagehide", () => all.forEach((kept) => kept.leave()));
