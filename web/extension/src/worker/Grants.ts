import type { HostRule } from "@sidelight/client";
import type { Verdict } from "../guard";
import { isOffLimits, matchPattern, OWN_PAGES } from "../sites";
import type { WantedGrant } from "../view";
import type { Saved } from "./Saved";

export interface GrantsOwner {
  answer(id: string, granted: boolean): void;
  onRemoved(origin: string): void;
  onWantedChange(): void;
}

export function permissionFor(origin: string): chrome.permissions.Permissions {
  return { origins: [matchPattern(origin)] };
}

/**
 * A site is granted only if it is in this list and Chrome allows it too. Chrome's word is not enough, since it gives a
 * permission back without asking once the person has agreed to it before.
 */
export class Grants {
  #wanted: WantedGrant[] = [];
  readonly #saved: Saved;
  readonly #owner: GrantsOwner;

  constructor(saved: Saved, owner: GrantsOwner) {
    this.#saved = saved;
    this.#owner = owner;
  }

  get wanted(): WantedGrant[] {
    return this.#wanted;
  }

  async judge(url: string, rules: readonly HostRule[]): Promise<Verdict> {
    if (this.#isOffLimits(url, rules)) return "offLimits";
    const { origin } = new URL(url);
    // The list is read again, since the grant may have been removed meanwhile.
    const isGranted =
      this.#has(origin) && (await chrome.permissions.contains(permissionFor(origin))) && this.#has(origin);
    return isGranted ? "granted" : "ungranted";
  }

  want(wanted: WantedGrant): void {
    if (this.#isOffLimits(wanted.origin)) return this.#owner.answer(wanted.id, false);
    // The person granted it while the request, or the answer to it, was on its way.
    if (this.#has(wanted.origin)) return this.#owner.answer(wanted.id, true);
    if (!this.#wanted.some(({ id }) => id === wanted.id)) this.#setWanted([...this.#wanted, wanted]);
  }

  withdraw(id: string): void {
    this.#setWanted(this.#wanted.filter((wanted) => wanted.id !== id));
  }

  withdrawAll(): void {
    this.#setWanted([]);
  }

  refuse(origin: string): void {
    this.#answerAll(origin, false);
  }

  /** Chrome must have allowed it first. */
  async add(origin: string): Promise<void> {
    if (this.#isOffLimits(origin)) {
      await chrome.permissions.remove(permissionFor(origin));
      throw new Error(OWN_PAGES);
    }
    await this.#saved.change({ grants: [...new Set([...this.#saved.values.grants, origin])].sort() });
    this.#answerAll(origin, true);
  }

  async remove(origin: string): Promise<void> {
    if (!this.#has(origin)) return;
    const written = this.#saved.change({ grants: this.#saved.values.grants.filter((other) => other !== origin) });
    this.#owner.onRemoved(origin);
    await Promise.all([written, chrome.permissions.remove(permissionFor(origin))]);
  }

  async removeAll(): Promise<void> {
    await Promise.all(this.#saved.values.grants.map((origin) => this.remove(origin)));
  }

  /** Drops the sites that the person took away in Chrome's own settings. */
  async followChrome(): Promise<void> {
    const follow = async (origin: string): Promise<void> => {
      if (!(await chrome.permissions.contains(permissionFor(origin)))) await this.remove(origin);
    };
    await Promise.all(this.#saved.values.grants.map(follow));
  }

  #has(origin: string): boolean {
    return this.#saved.values.grants.includes(origin);
  }

  #isOffLimits(url: string, rules: readonly HostRule[] = []): boolean {
    return isOffLimits(url, rules, this.#saved.values.chatUrl ?? "");
  }

  #answerAll(origin: string, granted: boolean): void {
    for (const wanted of this.#wanted) if (wanted.origin === origin) this.#owner.answer(wanted.id, granted);
    this.#setWanted(this.#wanted.filter((wanted) => wanted.origin !== origin));
  }

  #setWanted(wanted: WantedGrant[]): void {
    if (wanted.length === this.#wanted.length) return;
    this.#wanted = wanted;
    this.#owner.onWantedChange();
  }
}
