import { subscribe, unsubscribe } from "./push";
import type { Saved } from "./Saved";

/** Keeps the push subscription in step with the "Sleep between tasks" switch and the server's key. */
export class Sleep {
  /** Stands for the attempt under way. A later one, or the switch, supersedes it. */
  #attempt: symbol | undefined;
  #problem: string | undefined;
  readonly #saved: Saved;
  readonly #manager: PushManager;
  readonly #onSettled: () => void;

  constructor(saved: Saved, manager: PushManager, onSettled: () => void) {
    this.#saved = saved;
    this.#manager = manager;
    this.#onSettled = onSettled;
  }

  get isSubscribing(): boolean {
    return this.#attempt !== undefined && !this.#saved.values.push;
  }

  get problem(): string | undefined {
    return this.#problem;
  }

  /** Only with a subscription that is not in doubt: nothing else could wake it. */
  get isAllowed(): boolean {
    return this.#saved.values.push !== null && this.#attempt === undefined;
  }

  async turn(on: boolean): Promise<void> {
    this.#attempt = this.#problem = undefined;
    if (on) {
      await this.#saved.change({ sleeps: true });
      return void this.renew();
    }
    const hadSubscription = this.#saved.values.push !== null;
    await this.#saved.change({ sleeps: false, push: null });
    this.#onSettled();
    // The server is told to forget it, so one that Chrome fails to end does no harm.
    if (hadSubscription) unsubscribe(this.#manager).catch(console.warn);
  }

  async renew(): Promise<void> {
    const { sleeps, vapidKey } = this.#saved.values;
    if (!sleeps || !vapidKey) return;
    const attempt = (this.#attempt = Symbol());
    this.#saved.onChange();
    const result = await subscribe(this.#manager, vapidKey).catch((error: Error) => error);
    if (attempt !== this.#attempt) return;
    this.#attempt = undefined;
    this.#problem = result instanceof Error ? result.message : undefined;
    await this.#saved.change({ push: result instanceof Error ? null : result });
    this.#onSettled();
  }
}
