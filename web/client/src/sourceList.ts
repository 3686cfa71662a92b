import type { Connection } from "./connection";
import type { ServerFrame, SourceChange } from "./generated/protocol";
import { sameJson } from "./pages";
import { type Readable, Store } from "./store";

export interface SourceListState<T> {
  /** It stays through a failed refresh. */
  value?: T;
  /** Why the last refresh failed. */
  error?: unknown;
}

/** A list that changes with the tool sources, such as their tools. It is kept current while it has subscribers. */
export class SourceList<T> implements Readable<SourceListState<T>> {
  readonly #state = new Store<SourceListState<T>>({});
  #subscribers = 0;
  #stopListening: (() => void) | undefined;
  #latest = Promise.resolve();
  #queued = false;

  constructor(
    private readonly fetch: () => Promise<T>,
    private readonly connection: Pick<Connection, "onFrame">,
    private readonly changes: SourceChange[],
  ) {}

  readonly get = this.#state.get;

  readonly subscribe = (listener: () => void): (() => void) => {
    const unsubscribe = this.#state.subscribe(listener);
    if (this.#subscribers++ === 0) {
      this.#stopListening = this.connection.onFrame((frame) => this.#isOutdatedBy(frame) && void this.refresh());
      void this.refresh();
    }
    return () => {
      unsubscribe();
      if (--this.#subscribers === 0) this.#stopListening?.();
    };
  };

  /** One fetch runs at a time, and all who ask meanwhile share the next. It never rejects. */
  readonly refresh = (): Promise<void> => {
    if (!this.#queued) this.#latest = this.#latest.then(() => this.#load());
    this.#queued = true;
    return this.#latest;
  };

  #isOutdatedBy(frame: ServerFrame): boolean {
    if (frame.type === "sourceChanged") return this.changes.includes(frame.change);
    return frame.type === "welcome" || frame.type === "refresh";
  }

  async #load(): Promise<void> {
    this.#queued = false;
    try {
      const fresh = { value: await this.fetch() };
      if (!sameJson(fresh, this.get())) this.#state.set(fresh);
    } catch (error) {
      this.#state.update((state) => ({ ...state, error }));
    }
  }
}
