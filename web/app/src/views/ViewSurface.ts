import { Store, type SurfaceReport, type ToolPart, type ViewRef } from "@sidelight/client";
import { clampHeight, type DisplayMode, MAX_ERRORS } from "@sidelight/frames/dialect";
import type { Pointable, TextSelection } from "../pointing/pointable";
import type { HostContext } from "./frame/AppBridge";
import type { Page, PageEvents, PageSpec } from "./Page";
import { ViewPage } from "./ViewPage";
import type { Registration, Surface } from "./registry";
import { surfaces } from "./surfaces";

export interface ViewState {
  phase: "unmounted" | "loading" | "ready" | "failed" | "closed";
  /** The room that the card gives the page. It stays as it was until the page is ready. */
  height: number;
  frameHeight: number;
  errors: string[];
  /** Why it failed. */
  failure?: string;
  /** An address that the page asks to open. */
  link?: URL;
  /** Files that an app asks to save. `blocksAnother` once it has asked for more in the meantime. */
  download?: { files: File[]; blocksAnother?: boolean; settle: (save: boolean) => void };
  /** The only display modes that an app can take, if it names any. */
  modes?: DisplayMode[];
  /** True if an app's server has been removed. */
  orphaned?: boolean;
  /** True if an app wanted to send a message, and could only draft it. */
  drafted?: boolean;
}

/** What a surface can ask of its card. */
export interface CardControls {
  draft(text: string): void;
  shrink(): void;
  moveTo(mode: DisplayMode): DisplayMode;
}

/** What a card tells its surface. */
export interface CardState extends HostContext {
  pinned: boolean;
  part: ToolPart;
}

/** So that a thread that is opened again is laid out at once as it was. */
const knownHeights = new Map<string, number>();

export function initialState(view: ViewRef): ViewState {
  const height = knownHeights.get(view.id) ?? clampHeight(view.height);
  const failure = view.app?.failure;
  return { phase: failure === undefined ? "unmounted" : "failed", failure, height, frameHeight: height, errors: [] };
}

/** A view as the registry and its card know it. It outlives the frames that are mounted for it. */
export class ViewSurface implements Surface {
  readonly id: string;
  readonly threadId: string;
  readonly place: HTMLElement;
  readonly state: Store<ViewState>;
  readonly registration: Registration;
  readonly #selection = new Store<TextSelection | undefined>(undefined);
  readonly pointable: Pointable = {
    selection: this.#selection,
    offers: () => "yes",
    ask: async (method, params, signal) => {
      if (!this.#page) throw new Error("The page is not loaded.");
      return this.#page.pick(method, params, signal);
    },
  };
  #page?: Page;

  constructor(
    protected readonly spec: PageSpec,
    protected shown: CardState,
    protected readonly card: CardControls,
  ) {
    this.id = spec.view.id;
    this.threadId = spec.threadId;
    this.place = spec.container;
    this.state = new Store(initialState(spec.view));
    this.registration = surfaces.register(this);
  }

  protected get context(): HostContext {
    return { theme: this.shown.theme, displayMode: this.shown.displayMode };
  }

  mount(): void {
    // An address loads only when the person asks.
    if (this.spec.view.url === undefined && !this.#page && this.state.get().phase !== "closed") this.#load();
  }

  unmount(): void {
    if (this.state.get().phase !== "closed") this.closePage("unmounted");
  }

  /** For good: its card is about to leave the page. */
  remove(): void {
    this.#page?.outliveCard();
    this.registration.remove();
  }

  protected closePage(phase: "unmounted" | "closed"): void {
    void this.#page?.close();
    this.#page = undefined;
    this.#selection.set(undefined);
    this.set({ phase, link: undefined });
  }

  protected openPage(events: PageEvents): Page {
    return new ViewPage(this.spec, this.context, events);
  }

  loadOnRequest(): void {
    this.#load();
    this.registration.markUsed();
  }

  /** Loads the page in a new frame, in place of any that it has. */
  #load(): void {
    void this.#page?.close();
    this.#selection.set(undefined);
    // A page that is sized by its frame must begin the same way each time.
    const frameHeight = clampHeight(this.spec.view.height);
    this.set({ phase: "loading", frameHeight, errors: [], failure: undefined, link: undefined });
    this.#page = this.openPage({
      draft: (text) => this.card.draft(text),
      returnInline: () => this.card.shrink(),
      ready: () => this.set({ phase: "ready", failure: undefined }),
      failed: (failure) => this.set({ phase: "failed", failure }),
      height: (height) => {
        if (this.shown.displayMode === "inline") this.set({ frameHeight: clampHeight(height) });
      },
      error: (text) => {
        const { errors } = this.state.get();
        if (errors.length < MAX_ERRORS && !errors.includes(text)) this.set({ errors: [...errors, text] });
      },
      used: () => this.registration.markUsed(),
      selected: (selection) => this.#selection.set(selection),
      link: (link) => {
        // Never replaced, or the page could swap the address between the person's reading and their click.
        const waiting = this.state.get().link;
        if (!waiting) this.set({ link });
        return !waiting || waiting.href === link.href;
      },
      reload: () => this.#load(),
    });
  }

  update(shown: CardState): void {
    this.shown = shown;
    this.registration.setPinned(shown.displayMode !== "inline");
    this.#page?.setContext(this.context);
  }

  dismissLink(): void {
    this.set({ link: undefined });
  }

  dismissDrafted(): void {
    this.set({ drafted: undefined });
  }

  loaded(timeoutMs: number): Promise<boolean> {
    const isSettled = (): boolean => this.spec.view.url !== undefined || this.state.get().phase !== "loading";
    if (isSettled()) return Promise.resolve(true);
    return new Promise((resolve) => {
      const finish = (): void => {
        clearTimeout(timer);
        unsubscribe();
        resolve(isSettled());
      };
      const timer = setTimeout(finish, timeoutMs);
      const unsubscribe = this.state.subscribe(() => isSettled() && finish());
    });
  }

  async report(timeoutMs: number): Promise<SurfaceReport> {
    const { id: viewId, url } = this.spec.view;
    const page = this.#page;
    if (url !== undefined) {
      const status = page ? "The user has loaded it" : "The user has not loaded it yet";
      const digest = `This view is the site ${url}. ${status}. Its content cannot be seen from here.`;
      return { viewId, responsive: true, digest, errors: [] };
    }
    if (this.state.get().phase === "closed") {
      return { viewId, responsive: true, digest: "[The app has closed itself.]", errors: [] };
    }
    const responsive = (await page?.refresh(timeoutMs)) ?? false;
    const { errors, failure } = this.state.get();
    const seen = { digest: "", ...page?.pageContext, selection: this.#selection.get()?.text };
    return { viewId, responsive, ...seen, errors: failure ? [...errors, failure] : errors };
  }

  protected set(changes: Partial<ViewState>): void {
    const state = { ...this.state.get(), ...changes };
    if (state.phase === "ready") state.height = state.frameHeight;
    knownHeights.set(this.id, state.height);
    this.state.set(state);
  }
}
