import type { Api, Shelf } from "./api";
import type { Connection } from "./connection";
import type { ServerFrame, ThreadSummary } from "./generated/protocol";
import { nextFrame, type Readable, type Scheduler, Store } from "./store";

export interface ThreadIndexState {
  /** Latest first. Undefined until the first page arrives. */
  threads?: ThreadSummary[];
  nextCursor?: string;
  /** Why the last refresh failed. */
  error?: unknown;
}

type ListChange = Extract<ServerFrame, { type: "threadChanged" | "threadDeleted" }>;

export interface ThreadIndexOptions {
  /** Without one, the list has every thread that is not archived. */
  shelf?: Shelf;
  schedule?: Scheduler;
}

/** A list of the person's threads, kept current by the socket. */
export class ThreadIndex {
  readonly #api: Pick<Api, "threads">;
  readonly #state: Store<ThreadIndexState>;
  /** For each fetch in flight, the changes that its answer may predate. */
  readonly #missed = new Set<ListChange[]>();
  readonly #shelf: Shelf | undefined;
  #generation = 0;

  constructor(
    api: Pick<Api, "threads">,
    connection: Pick<Connection, "onFrame">,
    { shelf, schedule = nextFrame }: ThreadIndexOptions = {},
  ) {
    this.#api = api;
    this.#shelf = shelf;
    this.#state = new Store<ThreadIndexState>({}, schedule);
    connection.onFrame((frame) => {
      if (frame.type === "welcome" || frame.type === "refresh") void this.refresh();
      else if (frame.type === "threadChanged" || frame.type === "threadDeleted") this.apply(frame);
    });
  }

  get state(): Readable<ThreadIndexState> {
    return this.#state;
  }

  /** Fetches the list again, as far down as it was loaded. */
  async refresh(): Promise<void> {
    const generation = ++this.#generation;
    const wanted = this.#state.get().threads?.length ?? 0;
    try {
      await this.#fetch(generation, async () => {
        let list = await this.#api.threads({ shelf: this.#shelf });
        while (list.nextCursor !== undefined && list.threads.length < wanted) {
          const page = await this.#api.threads({ shelf: this.#shelf, cursor: list.nextCursor });
          list = { ...page, threads: joined(list.threads, page.threads) };
        }
        return list;
      });
    } catch (error) {
      if (generation === this.#generation) this.#state.update((state) => ({ ...state, error }));
    }
  }

  async loadMore(): Promise<void> {
    const cursor = this.#state.get().nextCursor;
    if (cursor === undefined) return;
    await this.#fetch(this.#generation, async () => {
      const page = await this.#api.threads({ shelf: this.#shelf, cursor });
      return { ...page, threads: joined(this.#state.get().threads ?? [], page.threads) };
    });
  }

  /** Also for this tab's own changes, which then show while the socket is down. */
  apply(heard: ListChange): void {
    const leaves = heard.type === "threadChanged" && !isOn(this.#shelf, heard.thread);
    const change: ListChange = leaves ? { type: "threadDeleted", threadId: heard.thread.id } : heard;
    for (const missed of this.#missed) missed.push(change);
    this.#state.update((state) => changed(state, change));
  }

  async #fetch(generation: number, load: () => Promise<ThreadIndexState>): Promise<void> {
    const missed: ListChange[] = [];
    this.#missed.add(missed);
    try {
      const state = await load();
      if (generation === this.#generation) this.#state.set(missed.reduce(changed, state));
    } finally {
      this.#missed.delete(missed);
    }
  }
}

function isOn(shelf: Shelf | undefined, thread: ThreadSummary): boolean {
  return shelf === undefined ? !thread.archived : thread[shelf] === true;
}

function joined(first: ThreadSummary[], next: ThreadSummary[]): ThreadSummary[] {
  const known = new Set(first.map((thread) => thread.id));
  return [...first, ...next.filter((thread) => !known.has(thread.id))].sort(latestFirst);
}

function changed(state: ThreadIndexState, change: ListChange): ThreadIndexState {
  if (!state.threads) return state;
  const id = change.type === "threadChanged" ? change.thread.id : change.threadId;
  const index = state.threads.findIndex((thread) => thread.id === id);
  if (change.type === "threadDeleted")
    return index < 0 ? state : { ...state, threads: state.threads.toSpliced(index, 1) };
  const threads = index < 0 ? [change.thread, ...state.threads] : state.threads.with(index, change.thread);
  return { ...state, threads: threads.sort(latestFirst) };
}

function latestFirst(left: ThreadSummary, right: ThreadSummary): number {
  return right.updatedAt - left.updatedAt;
}
