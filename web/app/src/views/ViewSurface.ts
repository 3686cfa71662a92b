import { Store, type SurfaceReport, type ViewRef } from "@sidelight/client";
import { clampHeight, MAX_ERRORS } from "@sidelight/frames/dialect";
import type { HostContext } from "./frame/AppBridge";
import { type PageEvents, PageFrame, type PageSpec } from "./PageFrame";
import type { Registration, Surface } from "./registry";
import { surfaces } from "./surfaces";

export interface ViewState {
  phase: "unmounted" | "loading" | "ready" | "failed";
  /** The room that the card gives the page. It stays as it was until the page is ready. */
  height: number;
  frameHeight: number;
  errors: string[];
  /** Why it failed. */
  failure?: string;
  /** An address that the page asks to open. */
  link?: URL;
}

/** So that a thread that is opened again is laid out at once as it was. */
const knownHeights = new Map<string, number>();

export function initialState(view: ViewRef): ViewState {
  const height = knownHeights.get(view.id) ?? clampHeight(view.height);
  return { phase: "unmounted", height, frameHeight: height, errors: [] };
}

/** A view as the registry and its card know it. It outlives the frames that are mounted for it. */
export class ViewSurface implements Surface {
  readonly id: string;
  readonly threadId: string;
  readonly place: HTMLElement;
  readonly state: Store<ViewState>;
  readonly registration: Registration;
  #page?: PageFrame;

  constructor(
    private readonly spec: PageSpec,
    private context: HostContext,
    private readonly card: Pick<PageEvents, "draft" | "returnInline">,
  ) {
    this.id = spec.view.id;
    this.threadId = spec.threadId;
    this.place = spec.container;
    this.state = new Store(initialState(spec.view));
    this.registration = surfaces.register(this);
  }

  mount(): void {
    // An address loads only when the person asks.
    if (this.spec.view.url === undefined && !this.#page) this.#load();
  }

  unmount(): void {
    void this.#page?.close();
    this.#page = undefined;
    this.#set({ phase: "unmounted", link: undefined });
  }

  loadOnRequest(): void {
    this.#load();
    this.registration.markUsed();
  }

  /** Loads the page in a new frame, in place of any that it has. */
  #load(): void {
    void this.#page?.close();
    // A page that is sized by its frame must begin the same way each time.
    const frameHeight = clampHeight(this.spec.view.height);
    this.#set({ phase: "loading", frameHeight, errors: [], failure: undefined, link: undefined });
    this.#page = new PageFrame(this.spec, this.context, {
      ...this.card,
      ready: () => this.#set({ phase: "ready", failure: undefined }),
      failed: (failure) => this.#set({ phase: "failed", failure }),
      height: (frameHeight) => {
        if (this.context.displayMode === "inline") this.#set({ frameHeight });
      },
      error: (text) => {
        const { errors } = this.state.get();
        if (errors.length < MAX_ERRORS && !errors.includes(text)) this.#set({ errors: [...errors, text] });
      },
      used: () => this.registration.markUsed(),
      link: (link) => {
        // Never replaced, or the page could swap the address between the person's reading and their click.
        if (!this.state.get().link) this.#set({ link });
      },
      reload: () => this.#load(),
    });
  }

  setContext(context: HostContext): void {
    this.context = context;
    this.registration.setPinned(context.displayMode !== "inline");
    this.#page?.setContext(context);
  }

  dismissLink(): void {
    this.#set({ link: undefined });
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
    const responsive = (await page?.refresh(timeoutMs)) ?? false;
    const { errors, failure } = this.state.get();
    return { viewId, responsive, digest: "", ...page?.pageContext, errors: failure ? [...errors, failure] : errors };
  }

  #set(changes: Partial<ViewState>): void {
    const state = { ...this.state.get(), ...changes };
    if (state.phase === "ready") state.height = state.frameHeight;
    knownHeights.set(this.id, state.height);
    this.state.set(state);
  }
}
