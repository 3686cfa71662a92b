import { type Api, ApiError } from "./api";
import type { Connection } from "./connection";
import { appendLater, type Excerpt, foldExcerpt, holds, join, type Reading } from "./excerpt";
import { fold } from "./fold";
import type { Event, ServerFrame, Thread } from "./generated/protocol";
import { prependEarlier, replaceNewest } from "./pages";
import { nextFrame, type Readable, type Scheduler, Store } from "./store";

const REFETCH_MS = 1_000;
const EXCERPT_PAGE = 50;

export type ThreadState =
  { phase: "loading" } | ({ phase: "ready" } & Reading) | { phase: "missing" } | { phase: "failed"; error: unknown };

export interface LiveThreadOptions {
  api: Pick<Api, "thread" | "messages">;
  connection: Pick<Connection, "send" | "onFrame">;
  /** Saves the first fetch. */
  initial?: Thread;
  schedule?: Scheduler;
}

/** One thread, kept exact across lost connections for as long as it is followed. */
export class LiveThread {
  readonly id: string;
  readonly #options: LiveThreadOptions;
  readonly #state: Store<ThreadState>;
  #following = false;
  #fetching = false;
  /** Every event behind a gap shows the same gap; only the first one needs a new subscription. */
  #resumedAfterGapAt: number | undefined;
  /** Counts the reader's jumps, so that a slow one cannot land after a later one. */
  #jumps = 0;
  #refetch: ReturnType<typeof setTimeout> | undefined;

  constructor(id: string, options: LiveThreadOptions) {
    this.id = id;
    this.#options = options;
    const state: ThreadState = options.initial ? { phase: "ready", thread: options.initial } : { phase: "loading" };
    this.#state = new Store<ThreadState>(state, options.schedule ?? nextFrame);
  }

  get state(): Readable<ThreadState> {
    return this.#state;
  }

  /** Follows the thread until the returned function is called. A later call resumes where this one stopped. */
  follow(): () => void {
    const stopListening = this.#options.connection.onFrame((frame) => this.#receive(frame));
    this.#following = true;
    this.#resume();
    return () => {
      stopListening();
      clearTimeout(this.#refetch);
      this.#following = false;
      if (this.#excerpt()) this.closeExcerpt();
      this.#options.connection.send({ type: "unsubscribe", threadId: this.id });
    };
  }

  /** Fetches the newest page, and follows on from there. */
  async load(): Promise<void> {
    if (this.#fetching) return;
    this.#fetching = true;
    try {
      const fresh = await this.#options.api.thread(this.id);
      const loaded = this.#thread();
      this.#show(loaded ? replaceNewest(loaded, fresh) : fresh);
      this.#resume();
    } catch (error) {
      if (error instanceof ApiError && error.status === 404) this.#state.set({ phase: "missing" });
      else if (this.#thread()) this.#loadSoon();
      else this.#state.set({ phase: "failed", error });
    } finally {
      this.#fetching = false;
    }
  }

  /** Extends the excerpt if there is one, and otherwise the thread. */
  async loadEarlier(): Promise<void> {
    const before = (this.#excerpt() ?? this.#thread())?.messages[0]?.id;
    if (before === undefined) return;
    const page = await this.#options.api.thread(this.id, { before });
    const [loaded, excerpt] = [this.#thread(), this.#excerpt()];
    if (loaded) this.#show(prependEarlier(loaded, before, page), excerpt && prependEarlier(excerpt, before, page));
  }

  /** Extends the excerpt towards the newest messages. */
  async loadLater(): Promise<void> {
    const from = this.#excerpt()?.messages.at(-1)?.id;
    if (from === undefined) return;
    const page = await this.#options.api.messages(this.id, { from, limit: EXCERPT_PAGE + 1 });
    const [loaded, excerpt] = [this.#thread(), this.#excerpt()];
    if (loaded && excerpt) this.#show(loaded, appendLater(excerpt, page));
  }

  /** Loads a message and its neighbours: as an excerpt, unless they reach what is loaded. */
  async reveal(messageId: string): Promise<void> {
    const [loaded, excerpt] = [this.#thread(), this.#excerpt()];
    const jump = ++this.#jumps;
    if (!loaded || (excerpt && holds(excerpt, messageId))) return;
    if (holds(loaded, messageId)) return this.closeExcerpt();
    const { api } = this.#options;
    const [earlier, later] = await Promise.all([
      api.thread(this.id, { before: messageId }),
      api.messages(this.id, { from: messageId, limit: EXCERPT_PAGE }),
    ]);
    const thread = this.#thread();
    if (!thread || jump !== this.#jumps) return;
    if (thread.rewoundAt !== loaded.rewoundAt) return this.reveal(messageId);
    const messages = [...earlier.messages, ...later.messages];
    this.#show(thread, { messages, hasMore: earlier.hasMore, hasLater: later.hasMore });
  }

  /** Back to the newest messages. */
  closeExcerpt(): void {
    this.#jumps++;
    const thread = this.#thread();
    if (thread && this.#excerpt()) this.#state.set({ phase: "ready", thread });
  }

  #receive(frame: ServerFrame): void {
    if (frame.type === "welcome") return this.#resume();
    if (!("threadId" in frame) || frame.threadId !== this.id) return;
    if (frame.type === "event") this.#apply(frame.event);
    else if (frame.type === "threadDeleted") this.#state.set({ phase: "missing" });
    else if (frame.type === "error") this.#loadSoon();
  }

  #apply(event: Event): void {
    const thread = this.#thread();
    if (!thread) return;
    if (event.type === "snapshot" || event.seq === thread.seq + 1) {
      this.#show(fold(thread, event), foldExcerpt({ thread, excerpt: this.#excerpt() }, event));
    } else if (event.seq > thread.seq && this.#resumedAfterGapAt !== thread.seq) {
      this.#resumedAfterGapAt = thread.seq;
      this.#resume();
    }
  }

  #resume(): void {
    if (!this.#following) return;
    const thread = this.#thread();
    if (thread) this.#options.connection.send({ type: "subscribe", threadId: this.id, after: thread.seq });
    else void this.load();
  }

  #loadSoon(): void {
    clearTimeout(this.#refetch);
    if (this.#following) this.#refetch = setTimeout(() => void this.load(), REFETCH_MS);
  }

  #thread(): Thread | undefined {
    const state = this.#state.get();
    return state.phase === "ready" ? state.thread : undefined;
  }

  #excerpt(): Excerpt | undefined {
    const state = this.#state.get();
    return state.phase === "ready" ? state.excerpt : undefined;
  }

  #show(thread: Thread, excerpt = this.#excerpt()): void {
    const rewound = thread.rewoundAt !== this.#thread()?.rewoundAt;
    this.#state.set({ phase: "ready", ...join(thread, rewound ? undefined : excerpt) });
  }
}
