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
  /** Calls a tool that it has offered the model. */
  callTool?(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<TabReply>;
}

/** A thread's mini app. Its page mounts it, and each document that it loads is a surface with an id of its own. */
export interface Resident {
  readonly threadId: string;
  /** Waits until it has offered its tools, or has failed, or for the time. */
  offered(timeoutMs: number): Promise<void>;
  /** Undefined while no document is connected. */
  report(timeoutMs: number): Promise<SurfaceReport | undefined>;
  callTool(surfaceId: string, name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<TabReply>;
}

/** A surface's way to tell the registry about itself. */
export interface Registration {
  setNear(near: boolean): void;
  setPinned(pinned: boolean): void;
  /** Whether it has a call in flight. */
  setBusy(busy: boolean): void;
  markUsed(): void;
  remove(): void;
}

interface Entry {
  surface: Surface;
  mounted: boolean;
  /** Unknown until the browser has drawn its card, which in a hidden tab may be never. */
  near?: boolean;
  pinned: boolean;
  busy: boolean;
  touched: boolean;
  /** Requests from the server that need it now. */
  holds: number;
  /** Rises each time that any surface is shown or used. */
  recency: number;
  teardown?: ReturnType<typeof setTimeout>;
}

interface Residence {
  app: Resident;
  recency: number;
}

export const MAX_KEPT = 12;
/** So that scrolling past and back does not load a frame twice. */
export const LINGER_MS = 2000;

// The server allows 4 seconds for a new view, and 3 for a reading.
const AWAIT_LOAD_MS = 3000;
const EARLY_ERRORS_MS = 250;
/** The server's request can overtake the drawing of the events before it, by this much in a hidden tab. */
const DRAW_MS = 120;
const READ_LOAD_MS = 2000;
const REPORT_MS = 600;
const AWAIT_APP_MS = 2800;

export class SurfaceRegistry {
  readonly #entries = new Set<Entry>();
  readonly #residences = new Set<Residence>();
  readonly #usedListeners = new Set<() => void>();
  readonly #arrivalListeners = new Set<() => void>();
  readonly #expected = new Set<Promise<unknown>>();
  #clock = 0;
  #drawnBy = 0;

  register(surface: Surface): Registration {
    const entry: Entry = { surface, mounted: false, pinned: false, busy: false, touched: false, holds: 0, recency: 0 };
    this.#entries.add(entry);
    for (const listener of this.#arrivalListeners) listener();
    return {
      setNear: (near) => this.#change(entry, { near }),
      setPinned: (pinned) => this.#change(entry, { pinned }),
      setBusy: (busy) => this.#change(entry, { busy }),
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

  registerResident(app: Resident): Pick<Registration, "markUsed" | "remove"> {
    const residence: Residence = { app, recency: ++this.#clock };
    this.#residences.add(residence);
    this.expectDrawing();
    return {
      markUsed: () => void (residence.recency = ++this.#clock),
      remove: () => void this.#residences.delete(residence),
    };
  }

  /** Makes readings wait for a card that may be about to be drawn. */
  expectDrawing(): void {
    this.#drawnBy = Date.now() + DRAW_MS;
  }

  /** Makes readings wait for a surface whose code is still on its way. */
  expect(arrival: Promise<unknown>): void {
    const forget = (): void => void this.#expected.delete(arrival);
    this.#expected.add(arrival);
    arrival.then(forget, forget);
  }

  /** Fires when the person uses a frame, which the page cannot otherwise see. Returns a way to stop. */
  onUsed(listener: () => void): () => void {
    this.#usedListeners.add(listener);
    return () => this.#usedListeners.delete(listener);
  }

  async answer(threadId: string, request: TabRequest, signal: AbortSignal): Promise<TabReply> {
    switch (request.kind) {
      case "callTool":
        return (await this.#call(threadId, request, signal)) ?? { kind: "notMounted" };
      case "awaitApp":
        await this.#awaitApp(threadId);
        return { kind: "surfaces", reports: [] };
      case "awaitView":
        return { kind: "surfaces", reports: await this.#awaitView(threadId, request.viewId) };
      case "readSurfaces":
        return { kind: "surfaces", reports: await this.#read(threadId) };
    }
  }

  #call(
    threadId: string,
    { viewId, name, arguments: args }: Extract<TabRequest, { kind: "callTool" }>,
    signal: AbortSignal,
  ): Promise<TabReply> | undefined {
    const entry = this.#find(threadId, viewId);
    if (!entry) return this.#residenceOf(threadId)?.app.callTool(viewId, name, args, signal);
    if (!entry.mounted) return undefined;
    // What the model has changed in it would be lost with the frame.
    this.#change(entry, { touched: true, recency: ++this.#clock });
    return entry.surface.callTool?.(name, args, signal);
  }

  async #awaitApp(threadId: string): Promise<void> {
    const deadline = Date.now() + AWAIT_APP_MS;
    if (!this.#residenceOf(threadId)) await Promise.race([Promise.allSettled(this.#expected), pause(AWAIT_APP_MS)]);
    await this.#residenceOf(threadId)?.app.offered(deadline - Date.now());
  }

  async #awaitView(threadId: string, viewId: string): Promise<SurfaceReport[]> {
    const deadline = Date.now() + AWAIT_LOAD_MS;
    const entry = await this.#arrival(threadId, viewId);
    if (!entry) return [];
    entry.recency = ++this.#clock;
    return this.#hold(entry, async ({ surface }) => {
      if (!(await surface.loaded(deadline - Date.now()))) return [];
      await pause(EARLY_ERRORS_MS);
      return [await surface.report(REPORT_MS)];
    });
  }

  async #read(threadId: string): Promise<SurfaceReport[]> {
    const deadline = Date.now() + READ_LOAD_MS;
    const hasOnlyApp = this.#residenceOf(threadId) && this.#entriesOf(threadId).length === 0;
    if (!hasOnlyApp || Date.now() < this.#drawnBy) await pause(DRAW_MS);
    await Promise.allSettled(this.#expected);
    const latestFirst = this.#entriesOf(threadId).sort((a, b) => (follows(a.surface.place, b.surface.place) ? -1 : 1));
    const mounted = latestFirst.filter(({ mounted, near }, index) => mounted || (index === 0 && near === undefined));
    const residence = this.#residenceOf(threadId);
    const shown = [...(mounted.length > 0 ? mounted : latestFirst.slice(0, 1)), ...(residence ? [residence] : [])];
    const read = async ({ surface }: Entry): Promise<SurfaceReport> => {
      await surface.loaded(deadline - Date.now());
      return surface.report(REPORT_MS);
    };
    const reports = await Promise.all(
      shown
        .sort((a, b) => b.recency - a.recency)
        .map((each) => ("app" in each ? each.app.report(deadline + REPORT_MS - Date.now()) : this.#hold(each, read))),
    );
    return reports.filter((report) => report !== undefined);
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
        const entry = this.#find(threadId, id);
        if (entry) finish(entry);
      };
      const timer = setTimeout(finish, AWAIT_LOAD_MS);
      this.#arrivalListeners.add(look);
      look();
    });
  }

  #find(threadId: string, id: string): Entry | undefined {
    return this.#entriesOf(threadId).find(({ surface }) => surface.id === id);
  }

  #entriesOf(threadId: string): Entry[] {
    return [...this.#entries].filter(({ surface }) => surface.threadId === threadId);
  }

  #residenceOf(threadId: string): Residence | undefined {
    return [...this.#residences].findLast(({ app }) => app.threadId === threadId);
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
    if (Object.entries(changes).every(([key, value]) => changed[key as keyof Entry] === value)) return;
    Object.assign(changed, changes);
    const kept = [...this.#entries]
      .filter(({ touched, pinned, busy }) => touched || pinned || busy)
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

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export function follows(node: Node, other: Node): boolean {
  return (other.compareDocumentPosition(node) & other.DOCUMENT_POSITION_FOLLOWING) !== 0;
}
