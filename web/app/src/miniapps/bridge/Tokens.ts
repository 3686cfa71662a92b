import type { AppToken } from "@sidelight/client";

/** How long one token is handed out again: briefly, so that a guest never gets one that is nearly spent. */
const REUSE_MS = 10_000;
const REUSE_SHARE_OF_LIFE = 0.1;
const RETRY_MS = 1000;
const MINT_DEADLINE_MS = 8000;

/** An app's tokens. Requests that come close together share one, so an app cannot make the server sign at will. */
export class Tokens {
  #latest?: { token: Promise<AppToken | undefined>; goodUntil: number };

  constructor(
    private readonly mint: () => Promise<AppToken>,
    private readonly lifeSeconds: number,
  ) {}

  /** Undefined if the server gave none in time. */
  async get(timeoutMs = MINT_DEADLINE_MS): Promise<AppToken | undefined> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const late = new Promise<undefined>((resolve) => (timer = setTimeout(resolve, timeoutMs)));
    return Promise.race([this.#current(), late]).finally(() => clearTimeout(timer));
  }

  #current(): Promise<AppToken | undefined> {
    // The wall clock, because the other one stops while the machine sleeps.
    const askedAt = Date.now();
    if (this.#latest && askedAt < this.#latest.goodUntil) return this.#latest.token;
    const latest = {
      goodUntil: askedAt + MINT_DEADLINE_MS,
      token: this.mint().then(
        ({ token, expiresAt }): AppToken => {
          latest.goodUntil = askedAt + Math.min(REUSE_MS, this.lifeSeconds * 1000 * REUSE_SHARE_OF_LIFE);
          return { token, expiresAt };
        },
        (): undefined => void (latest.goodUntil = Date.now() + RETRY_MS),
      ),
    };
    return (this.#latest = latest).token;
  }
}
