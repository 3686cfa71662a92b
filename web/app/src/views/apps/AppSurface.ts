import type { JsonValue, TabReply, ToolPart } from "@sidelight/client";
import type { DisplayMode } from "@sidelight/frames/dialect";
import type { Params } from "@sidelight/frames/rpc";
import { draftOf } from "../../composer/draft";
import { connection } from "../../session/connection";
import { isUnderWay } from "../calls";
import type { Page, PageEvents, PageSpec } from "../Page";
import { follows } from "../registry";
import { type CardControls, type CardState, ViewSurface } from "../ViewSurface";
import { AppPage } from "./AppPage";
import { save } from "./downloads";
import { Traffic } from "./Traffic";

/** A quick call is over before its card is drawn. */
const JUST_ENDED_MS = 5000;

/** Those of the open thread. */
const apps = new Set<AppSurface>();

/** An MCP App's card: its own call, the tools that it offers and, while it is pinned, the later calls of its tool. */
export class AppSurface extends ViewSurface {
  #page?: AppPage;
  /** The later card whose call it shows in place of its own. */
  #following?: AppSurface;
  #tools: JsonValue[] = [];
  #hasRequests = false;
  /** Whether its call has just been made, as opposed to being read in an old thread. */
  #isFresh: boolean;
  #usedAt: number;
  #published?: string;

  constructor(spec: PageSpec, shown: CardState, card: CardControls) {
    super(spec, shown, card);
    const { endedAt = 0 } = shown.part;
    this.#isFresh = isUnderWay(shown.part) || Math.abs(Date.now() - endedAt) < JUST_ENDED_MS;
    this.#usedAt = this.#isFresh ? Date.now() : 0;
    apps.add(this);
  }

  override update(shown: CardState): void {
    const wasPinned = this.shown.pinned;
    super.update(shown);
    if (!shown.pinned) this.#following = undefined;
    if (shown.pinned !== wasPinned && this.#tools.length > 0) this.#offer();
    this.#page?.showCall(this.#call);
    this.#tellBusy();

    // A snapshot of the thread renews every part, which is no news.
    const stage = `${shown.part.state} ${shown.part.partialArguments?.length}`;
    if (stage === this.#published) return;
    this.#published = stage;
    for (const app of apps) if (app.shown.pinned) app.#follow(this);
  }

  override remove(): void {
    apps.delete(this);
    super.remove();
    Traffic.forget(this.id);
  }

  override async loaded(timeoutMs: number): Promise<boolean> {
    const deadline = Date.now() + timeoutMs;
    const loaded = await super.loaded(timeoutMs);
    await this.#page?.settled(deadline - Date.now());
    return loaded;
  }

  async callTool(name: string, args: Params, signal: AbortSignal): Promise<TabReply> {
    if (!this.#page || this.#tools.length === 0) return { kind: "notMounted" };
    return { kind: "called", outcome: await this.#page.callTool(name, args, signal) };
  }

  protected override closePage(phase: "unmounted" | "closed"): void {
    this.#forgetPage();
    super.closePage(phase);
  }

  protected override openPage(events: PageEvents): Page {
    this.#forgetPage();
    const isFresh = this.#isFresh;
    this.#isFresh = false;
    return (this.#page = new AppPage(this.spec, this.context, this.#call, isFresh, {
      ...events,
      used: () => {
        events.used();
        this.#usedAt = Date.now();
        if (this.#tools.length > 0 && this.#rivals().length > 0) this.#offer();
      },
      draft: (text) => {
        events.draft(text);
        this.set({ drafted: true });
      },
      described: (changes) => this.set(changes),
      offer: (tools) => {
        this.#tools = tools;
        this.#offer();
      },
      busy: (busy) => {
        this.#hasRequests = busy;
        this.#tellBusy();
      },
      moveTo: (mode, isAsked) => this.#moveTo(mode, isAsked),
      download: (files) => this.#confirmDownload(files),
      closed: () => {
        this.card.moveTo("inline");
        this.closePage("closed");
      },
    }));
  }

  get #call(): ToolPart {
    return (this.#following ?? this).shown.part;
  }

  #follow(other: AppSurface): void {
    const current = this.#following ?? this;
    if (other.threadId !== this.threadId || other.spec.view.app?.tool !== this.spec.view.app?.tool) return;
    if (other !== this.#following && !follows(other.place, current.place)) return;
    this.#following = other;
    this.#page?.showCall(this.#call);
  }

  #forgetPage(): void {
    const hadTools = this.#tools.length > 0;
    [this.#page, this.#tools, this.#hasRequests] = [undefined, [], false];
    if (hadTools) this.#offer();
    this.state.get().download?.settle(false);
  }

  #tellBusy(): void {
    this.registration.setBusy(isUnderWay(this.shown.part) || this.#hasRequests);
  }

  /** The other cards of its server that offer tools. */
  #rivals(): AppSurface[] {
    const source = this.spec.view.app?.source;
    return [...apps].filter((app) => app !== this && app.#tools.length > 0 && app.spec.view.app?.source === source);
  }

  /** The server calls the frame that offered last. That should be the one used last, or else the latest in the thread. */
  #offer(): void {
    const byRank = (a: AppSurface, b: AppSurface): number =>
      a.#usedAt - b.#usedAt || (follows(a.place, b.place) ? 1 : -1);
    const above = this.#tools.length === 0 ? [] : this.#rivals().filter((rival) => byRank(rival, this) > 0);
    for (const app of [this, ...above.sort(byRank)]) {
      const { threadId, id: viewId } = app;
      connection.send({ type: "offer", threadId, viewId, pinned: app.shown.pinned, tools: app.#tools });
    }
  }

  #moveTo(mode: DisplayMode, isAsked: boolean): DisplayMode {
    // In a shut chat it would take the whole page and show nothing.
    const isHidden = getComputedStyle(this.place).visibility === "hidden";
    const isInTheWay =
      mode === "fullscreen"
        ? isHidden || draftOf(this.threadId).get().text !== ""
        : mode === "pip" && [...apps].some((app) => app.shown.pinned);
    return isInTheWay && !isAsked ? this.shown.displayMode : this.card.moveTo(mode);
  }

  #confirmDownload(files: File[]): Promise<boolean> {
    // Never replaced, or the app could swap the files between the person's reading and their click.
    const waiting = this.state.get().download;
    if (waiting) {
      this.set({ download: { ...waiting, blocksAnother: true } });
      return Promise.resolve(false);
    }
    return new Promise((resolve) => {
      const settle = (agreed: boolean): void => {
        this.set({ download: undefined });
        if (agreed) files.forEach(save);
        resolve(agreed);
      };
      this.set({ download: { files, settle } });
    });
  }
}
