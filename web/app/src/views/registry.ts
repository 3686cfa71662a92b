import type { SurfaceReport, TabReply, TabRequest } from "@sidelight/client";

/** Something on screen that the model can be told about. The registry decides when it is mounted. */
export interface Surface {
  readonly id: string;
  readonly threadId: string;
  /** Its place in the page, which tells the order of a thread's surfaces. */
  readonly place: Node;
  mount(): void;
  unmount(): void;
  /** Whether it has loaded, or failed for good, within the time. */
  loaded(timeoutMs: number): Promise<boolean>;
  report(timeoutMs: number): Promise<SurfaceReport>;
}

/** A surface's way to tell the registry about itself. */
export interface Registration {
  setNear(near: boolean): void;
  setPinned(pinned: boolean): void;
  markUsed(): void;
  remove(): void;
}

interface Entry {
  surface: Surface;
  mounted: boolean;
  near: boolean;
  pinned: boolean;
  touched: boolean;
  /** Requests from the server that need it now. */
  holds: number;
  /** Rises each time that any surface is shown or used. */
  recency: number;
  teardown?: ReturnType<typeof setTimeout>;
}

export const MAX_KEPT = 12;
/** So that scrolling past and back does not load a frame twice. */
export const LINGER_MS = 2000;

// The server allows 4 seconds for a new view, and 2 for a reading.
const AWAIT_LOAD_MS = 3000;
const EARLY_ERRORS_MS = 250;
const READ_LOAD_MS = 1100;
const REPORT_MS = 600;

export class SurfaceRegistry {
  readonly #entries = new Set<Entry>();
  readonly #usedListeners = new Set<() => void>();
  readonly #arrivalListeners = new Set<() => void>();
  #clock = 0;

  register(surface: Surface): Registration {
    const entry: Entry = { surface, mounted: false, near: false, pinned: false, touched: false, holds: 0, recency: 0 };
    this.#entries.add(entry);
    for (const listener of this.#arrivalListeners) listener();
    return {
      setNear: (near) => this.#change(entry, { near }),
      setPinned: (pinned) => this.#change(entry, { pinned }),
      markUsed: () => {
        this.#change(entry, { touched: true, recency: ++this.#clock });
        for (const listener of this.#usedListeners) listener();
      },
      remove: () => {
        this.#entries.delete(entry);
        this.#unmount(entry);
      },
    };
  }

  /** Fires when the person uses a frame, which the page cannot otherwise see. Returns a way to stop. */
  onUsed(listener: () => void): () => void {
    this.#usedListeners.add(listener);
    return () => this.#usedListeners.delete(listener);
  }

  async answer(threadId: string, request: TabRequest): Promise<TabReply> {
    const reports = await (request.kind === "awaitView"
      ? this.#awaitView(threadId, request.viewId)
      : this.#read(threadId));
    return { kind: "surfaces", reports };
  }

  async #awaitView(threadId: string, viewId: string): Promise<SurfaceReport[]> {
    const deadline = Date.now() + AWAIT_LOAD_MS;
    const entry = await this.#arrival(threadId, viewId);
    if (!entry) return [];
    entry.recency = ++this.#clock;
    return this.#hold(entry, async ({ surface }) => {
      if (!(await surface.loaded(deadline - Date.now()))) return [];
      await new Promise((resolve) => setTimeout(resolve, EARLY_ERRORS_MS));
      return [await surface.report(REPORT_MS)];
    });
  }

  async #read(threadId: string): Promise<SurfaceReport[]> {
    const latestFirst = [...this.#entries]
      .filter(({ surface }) => surface.threadId === threadId)
      .sort((a, b) => (follows(a.surface.place, b.surface.place) ? -1 : 1));
    const mounted = latestFirst.filter((entry) => entry.mounted).sort((a, b) => b.recency - a.recency);
    const read = async ({ surface }: Entry): Promise<SurfaceReport> => {
      await surface.loaded(READ_LOAD_MS);
      return surface.report(REPORT_MS);
    };
    return Promise.all(
      (mounted.length > 0 ? mounted : latestFirst.slice(0, 1)).map((entry) => this.#hold(entry, read)),
    );
  }

  /** The server's request can overtake the event that draws the card. */
  #arrival(threadId: string, id: string): Promise<Entry | undefined> {
    return new Promise((resolve) => {
      const finish = (entry?: Entry): void => {
        clearTimeout(timer);
        this.#arrivalListeners.delete(look);
        resolve(entry);
      };
      const look = (): void => {
        const entry = [...this.#entries].find(({ surface }) => surface.id === id && surface.threadId === threadId);
        if (entry) finish(entry);
      };
      const timer = setTimeout(finish, AWAIT_LOAD_MS);
      this.#arrivalListeners.add(look);
      look();
    });
  }

  async #hold<T>(entry: Entry, task: (entry: Entry) => Promise<T>): Promise<T> {
    this.#change(entry, { holds: entry.holds + 1 });
    try {
      return await task(entry);
    } finally {
      this.#change(entry, { holds: entry.holds - 1 });
    }
  }

  #change(changed: Entry, changes: Partial<Entry>): void {
    Object.assign(changed, changes);
    const kept = [...this.#entries]
      .filter(({ touched, pinned }) => touched || pinned)
      .sort((a, b) => Number(b.pinned) - Number(a.pinned) || b.recency - a.recency)
      .slice(0, MAX_KEPT);
    for (const entry of this.#entries) {
      if (entry.near || entry.holds > 0 || kept.includes(entry)) this.#mount(entry);
      else if (entry.mounted) entry.teardown ??= setTimeout(() => this.#unmount(entry), LINGER_MS);
    }
  }

  #mount(entry: Entry): void {
    clearTimeout(entry.teardown);
    entry.teardown = undefined;
    if (entry.mounted) return;
    entry.mounted = true;
    entry.surface.mount();
  }

  #unmount(entry: Entry): void {
    clearTimeout(entry.teardown);
    if (entry.mounted) entry.surface.unmount();
    Object.assign(entry, { mounted: false, touched: false, teardown: undefined });
  }
}

function follows(node: Node, other: Node): boolean {
  return (other.compareDocumentPosition(node) & other.DOCUMENT_POSITION_FOLLOWING) !== 0;
}
