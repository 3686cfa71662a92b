// What a step set off: a load, a new tab or a dialog. Only these are waited for.

import { maskAddress } from "../page/secretWords.ts";
import { brief, quoted } from "../page/words.ts";
import { type Dialog, dialogIn } from "./dialogs.ts";
import { originOf, type Run } from "./Run.ts";
import { noteOpened, type Tab, tabWithId, workIn } from "./workingTab.ts";

const LOAD_MS = 15_000;
/** Once the document is there, its pictures and frames get this long. */
const RESOURCES_MS = 2000;
/** For a load that was announced to begin. */
const START_MS = 1000;
const POLL_MS = 15;

interface Load {
  hasCommitted?: boolean;
  parsedAt?: number;
  hasEnded?: boolean;
  error?: string;
}

interface FrameEvent {
  tabId: number;
  frameId: number;
  error?: string;
}

export function nameTab({ title, url }: Tab, titleLength: number, urlLength: number): string {
  return `${quoted(maskAddress(title), titleLength)} ${brief(maskAddress(url), urlLength)}`;
}

/** Only its origin, unless it is granted. */
export async function describeTab(run: Run, tabId: number): Promise<string> {
  const tab = await tabWithId(tabId);
  if (!tab) return `Tab ${tabId} has closed.`;
  const verdict = await run.judge(tab.url);
  if (verdict === "granted") return `Tab ${tabId}: ${nameTab(tab, 150, 300)}`;
  return `Tab ${tabId}: ${originOf(tab.url)} (${verdict === "ungranted" ? "not granted" : "off limits"}, so nothing was read)`;
}

/** A blank frame's dialog is judged by its tab. */
export async function dialogUrl(tabId: number, { url }: Dialog): Promise<string> {
  return /^(about:|$)/.test(url) ? ((await tabWithId(tabId))?.url ?? "") : url;
}

export function nameDialog({ type, message }: Dialog): string {
  return type === "beforeunload" ? 'dialog "Leave this page?"' : `${type} dialog ${quoted(message, 500)}`;
}

export async function describeDialog(run: Run, tabId: number): Promise<string> {
  const dialog = await dialogIn(tabId);
  if (!dialog) return "A dialog opened, and has been closed.";
  const url = await dialogUrl(tabId, dialog);
  const name = (await run.judge(url)) === "granted" ? nameDialog(dialog) : `a dialog of ${originOf(url)}`;
  return `The page waits on ${name}. Use answer_dialog.`;
}

export class Aftermath {
  /** Settles once a document of the step has been replaced, after which it may never answer. */
  readonly replaced: Promise<undefined>;
  readonly #loads = new Map<string, Load>();
  readonly #stops: (() => void)[] = [];
  readonly #newTabs: number[] = [];
  #expectsLoad = false;
  #expectsTab = false;

  private constructor(
    private readonly run: Run,
    private readonly tabId: number,
    /** The loads of other frames, such as advertisements, are not the step's doing. */
    private readonly frameIds: number[],
    private readonly urlBefore: string | undefined,
    /** Leaving the page closes this one, so it does not end the wait. */
    private readonly dialogBefore: Dialog | undefined,
  ) {
    this.replaced = new Promise((resolve) => {
      this.#on(chrome.webNavigation.onCommitted, (event: FrameEvent) => {
        if (event.tabId === tabId && frameIds.includes(event.frameId)) resolve(undefined);
      });
    });
  }

  /** Does `act`, waits for what it set off, and tells of both. */
  static async of(
    run: Run,
    tabId: number,
    frameIds: number[],
    act: (aftermath: Aftermath) => Promise<string>,
  ): Promise<{ text: string; error?: string }> {
    const aftermath = new Aftermath(run, tabId, frameIds, (await tabWithId(tabId))?.url, await dialogIn(tabId));
    aftermath.#listen();
    try {
      const lines = [await act(aftermath), ...(await aftermath.#report())];
      return { text: lines.filter(Boolean).join("\n"), error: aftermath.#error() };
    } finally {
      for (const stop of aftermath.#stops) stop();
    }
  }

  expectLoad(): void {
    this.#expectsLoad = true;
  }

  #on<Listener>(
    event: { addListener(listener: Listener): void; removeListener(listener: Listener): void },
    listener: NoInfer<Listener>,
  ): void {
    event.addListener(listener);
    this.#stops.push(() => event.removeListener(listener));
  }

  #listen(): void {
    const events = chrome.webNavigation;
    const note = (change: (load: Load, event: FrameEvent) => Load) => (event: FrameEvent) => {
      const key = `${event.tabId}:${event.frameId}`;
      const load = this.#loads.get(key);
      if (load) this.#loads.set(key, change(load, event));
    };
    this.#on(events.onBeforeNavigate, ({ tabId, frameId }: FrameEvent) => this.#loads.set(`${tabId}:${frameId}`, {}));
    this.#on(
      events.onCommitted,
      note(() => ({ hasCommitted: true })),
    );
    this.#on(
      events.onDOMContentLoaded,
      note((load) => (load.hasCommitted ? { ...load, parsedAt: Date.now() } : load)),
    );
    this.#on(
      events.onCompleted,
      note((load) => (load.hasCommitted ? { ...load, hasEnded: true } : load)),
    );
    this.#on(
      events.onErrorOccurred,
      note((load, { error }) => ({ ...load, hasEnded: true, error })),
    );
    this.#on(events.onCreatedNavigationTarget, ({ sourceTabId, tabId }) => {
      if (sourceTabId === this.tabId) this.#newTabs.push(tabId);
    });
    this.#on(chrome.debugger.onEvent, ({ tabId }, method, params) => {
      if (tabId !== this.tabId) return;
      if (method === "Page.windowOpen") this.#expectsTab = true;
      // A form asks for its navigation a moment before the page hears of it.
      const { reason = "", disposition } = (params ?? {}) as { reason?: string; disposition?: string };
      if (method === "Page.frameRequestedNavigation" && reason.startsWith("form") && disposition === "currentTab") {
        this.#expectsLoad = true;
      }
    });
  }

  #loadsIn(tabId: number): Load[] {
    return (tabId === this.tabId ? this.frameIds : [0]).flatMap((id) => this.#loads.get(`${tabId}:${id}`) ?? []);
  }

  #error(): string | undefined {
    // A download and an empty answer end this way, and leave the page as it was.
    return this.#loadsIn(this.tabId).find(({ error }) => error && error !== "net::ERR_ABORTED")?.error;
  }

  async #hasNewDialog(): Promise<boolean> {
    const dialog = await dialogIn(this.tabId);
    return dialog !== undefined && dialog.id !== this.dialogBefore?.id;
  }

  async #until(ms: number, isOver: () => boolean | Promise<boolean>): Promise<boolean> {
    const end = Date.now() + this.run.within(ms);
    while (!(await isOver()) && !(await this.#hasNewDialog())) {
      if (Date.now() >= end) return false;
      await this.run.pause(POLL_MS);
    }
    return true;
  }

  #awaitLoad(tabId: number): Promise<boolean> {
    return this.#until(LOAD_MS, async () => {
      const tab = await tabWithId(tabId);
      const loads = this.#loadsIn(tabId);
      if (!tab || (!tab.isLoading && loads.every(({ hasEnded }) => hasEnded))) return true;
      return loads.length > 0 && loads.every(({ parsedAt = Infinity }) => Date.now() > parsedAt + RESOURCES_MS);
    });
  }

  async #report(): Promise<string[]> {
    const { run, tabId } = this;
    const isHeardOf = (): boolean => this.#loadsIn(tabId).length > 0 || this.#newTabs.length > 0;
    if (this.#expectsLoad) await this.#until(START_MS, isHeardOf);
    if (this.#expectsTab) await this.#until(START_MS, () => this.#newTabs.length > 0);

    const lines = [];
    const hasLoaded = this.#loadsIn(tabId).length === 0 || (await this.#awaitLoad(tabId));
    const loads = this.#loadsIn(tabId);
    const isNew = this.#loads.get(`${tabId}:0`)?.hasCommitted;
    if (this.#error()) lines.push(`The page did not load: ${this.#error()}.`);
    else if (isNew || (await tabWithId(tabId))?.url !== this.urlBefore) lines.push(await describeTab(run, tabId));
    else if (loads.some(({ hasCommitted }) => hasCommitted)) lines.push("Its frame has loaded a new page.");
    else if (loads.some(({ error }) => error)) lines.push("The page stays as it was. A download may have started.");
    if (!hasLoaded) lines.push("It is still loading.");

    for (const newTab of this.#newTabs.slice(0, 5)) {
      await noteOpened(newTab);
      await this.#awaitLoad(newTab);
      const tab = await tabWithId(newTab);
      const isUsable = tab !== undefined && (await run.judge(tab.url)) !== "offLimits";
      if (isUsable) await workIn(run, newTab);
      lines.push(
        `A new tab opened${isUsable ? ", and is now the working tab" : ""}. ${await describeTab(run, newTab)}`,
      );
    }
    if (await dialogIn(tabId)) lines.push(await describeDialog(run, tabId));
    return lines;
  }
}
