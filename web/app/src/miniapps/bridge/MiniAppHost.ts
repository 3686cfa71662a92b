import { type MiniApp, type Readable, Store } from "@sidelight/client";
import { api, newClientId } from "../../api";
import type { Pointable } from "../../pointing/pointable";
import { connection, reportActive } from "../../session/connection";
import { currentSession } from "../../session/session";
import { save } from "../../views/apps/downloads";
import { surfaces } from "../../views/surfaces";
import { type DownloadPrompt, Downloads } from "./Downloads";
import { type AppFrame, openFrame } from "./frame";
import { hostContext } from "./hostContext";
import { pointableOf } from "./pointableOf";
import { RateLimit } from "./RateLimit";
import { Reception, type Standing } from "./Reception";
import { ThreadLink } from "./ThreadLink";
import { Tokens } from "./Tokens";

const OPEN_CHAT_BURST = 5;
const OPEN_CHATS_PER_SECOND = 1;

export interface MiniAppState {
  /** `unreachable`: no handshake has been accepted in time. A late one still makes it ready. */
  phase: Standing["phase"];
  /** The latest of the app's own errors, skipped tools and refused handshakes. */
  error?: string;
  download?: DownloadPrompt;
}

export interface MiniAppEvents {
  /** The prompt is a draft, for the person to send. */
  openChat(prompt?: string): void;
}

/** The host's side of one mini app. It makes the frame, and only `reload` and `close` take that away. */
export class MiniAppHost {
  readonly pointable: Pointable;
  readonly #state = new Store<MiniAppState>({ phase: "connecting" });
  readonly #selection = new Store<ReturnType<Pointable["selection"]["get"]>>(undefined);
  readonly #downloads = new Downloads(save);
  readonly #reception: Reception;
  #frame?: AppFrame;
  #link?: ThreadLink;
  #guestWatches: (() => void)[] = [];

  constructor(
    private readonly app: MiniApp,
    private readonly container: HTMLElement,
    events: MiniAppEvents,
  ) {
    const { limits } = currentSession();
    const openings = new RateLimit(OPEN_CHAT_BURST, OPEN_CHATS_PER_SECOND);
    this.#reception = new Reception({
      appId: app.id,
      limits,
      hostContext,
      tokens: app.auth ? new Tokens(() => api.appToken(app.id), limits.appTokenSeconds) : undefined,
      downloads: this.#downloads,
      newId: newClientId,
      post: (message) => this.#frame?.post(message),
      openChat(prompt) {
        const isAllowed = openings.take();
        if (isAllowed) events.openChat(prompt);
        return isAllowed;
      },
    });
    this.pointable = pointableOf(this.#reception.standing, this.#selection);
    this.#reception.standing.subscribe(() => this.#followGuest());
    this.#downloads.prompt.subscribe(() => this.#set({ download: this.#downloads.prompt.get() }));
    this.#open();
  }

  get state(): Readable<MiniAppState> {
    return this.#state;
  }

  setThread(threadId: string | undefined): void {
    if (threadId === this.#link?.threadId) return;
    this.#link?.close();
    this.#link =
      threadId !== undefined && this.#frame
        ? new ThreadLink(threadId, this.#reception.standing, connection, surfaces)
        : undefined;
  }

  /** In a new frame, which adds nothing to the browser's history and cannot be confused with the old one. */
  reload(): void {
    if (!this.#frame) return;
    this.#frame.remove();
    this.#reception.restart();
    this.#open();
  }

  dismissError(): void {
    this.#reception.standing.get().guest?.error.set(undefined);
    this.#set({ error: undefined });
  }

  close(): void {
    this.#frame?.remove();
    this.#frame = undefined;
    this.setThread(undefined);
    this.#reception.close();
  }

  #open(): void {
    const limit = currentSession().limits.frameMessagesPerSecond;
    const flood = `The app sent over ${limit} messages in a second, and some were dropped (frame_messages_per_second).`;
    this.#frame = openFrame(this.app, this.container, limit, {
      message: (message) => this.#reception.receive(message),
      load: () => this.#reception.loaded(),
      flood: () => this.#reception.standing.get().guest?.complain("flood", [flood]),
      used: () => {
        this.#link?.markUsed();
        reportActive();
      },
    });
  }

  #followGuest(): void {
    const { phase, guest, refusal } = this.#reception.standing.get();
    const showError = (): void => this.#set({ phase, error: refusal ?? guest?.error.get() });
    const showSelection = (): void => this.#selection.set(guest?.selection.get());
    for (const stop of this.#guestWatches) stop();
    this.#guestWatches = guest ? [guest.error.subscribe(showError), guest.selection.subscribe(showSelection)] : [];
    showError();
    showSelection();
  }

  #set(changes: Partial<MiniAppState>): void {
    this.#state.update((state) => ({ ...state, ...changes }));
  }
}
