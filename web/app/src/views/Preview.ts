import { type Session, Store } from "@sidelight/client";
import { clampHeight, clip, MAX_TITLE_CHARS, PREVIEW_HTML, READY, type Theme } from "@sidelight/frames/dialect";
import { ArgumentDecoder } from "./ArgumentDecoder";
import { AppBridge } from "./frame/AppBridge";
import { openChannel } from "./frame/channel";
import { createFrame, frameAddress } from "./frame/element";

export interface PreviewState {
  title: string;
  /** False until there is something to look at. */
  showing: boolean;
  height: number;
  /** True once the model has reached a script, of which a preview shows nothing. */
  inScript: boolean;
}

export const NO_PREVIEW: PreviewState = { title: "", showing: false, height: clampHeight(), inScript: false };

const SCRIPT_TAG = /<\/?script/gi;

/** Draws a view's HTML while the model writes it, in a frame where none of its scripts can run. */
export class Preview {
  readonly state = new Store(NO_PREVIEW);
  readonly #decoder = new ArgumentDecoder((key, piece) => this.#take(key, piece));
  readonly #fields = { title: "", height: "" };
  #decoded = 0;
  #unsent = "";
  #tail = "";
  #opened = false;
  #closed = false;
  #frame?: { element: HTMLIFrameElement; bridge: AppBridge };

  constructor(
    private readonly container: HTMLElement,
    private readonly threadId: string,
    private readonly session: Session,
    private theme: Theme,
  ) {}

  /** Takes the JSON text so far, and reads what is new in it. */
  update(partialArguments: string): void {
    this.#decoder.push(partialArguments.slice(this.#decoded));
    this.#decoded = Math.max(this.#decoded, partialArguments.length);
    const title = clip(this.#fields.title, MAX_TITLE_CHARS);
    if (title !== this.state.get().title) this.#set({ title });
    if (this.#unsent !== "" && !this.#opened) {
      this.#opened = true;
      // With no preview, the card goes on saying that the view is being written.
      this.#open().catch(() => {});
    }
    this.#flush();
  }

  setTheme(theme: Theme): void {
    this.theme = theme;
    this.#frame?.bridge.setContext({ theme, displayMode: "inline" });
  }

  close(): void {
    this.#closed = true;
    void this.#frame?.bridge.close();
    this.#frame?.element.remove();
    this.#frame = undefined;
  }

  #take(key: string, piece: string): void {
    if (key === "html" && this.#decoded <= 2 * this.session.limits.viewBytes) this.#unsent += piece;
    else if (key === "title" || key === "height") this.#fields[key] += piece;
  }

  #flush(): void {
    if (!this.#frame || this.#unsent === "") return;
    const html = this.#unsent;
    this.#unsent = "";
    this.#frame.bridge.notify(PREVIEW_HTML, { html });

    const recent = this.#tail + html;
    this.#tail = recent.slice(-"</script".length);
    const tag = recent.match(SCRIPT_TAG)?.at(-1);
    if (tag) this.#set({ inScript: tag[1] !== "/" });
  }

  async #open(): Promise<void> {
    const { session, threadId } = this;
    const height = clampHeight(Number(this.#fields.height) || undefined);
    this.#set({ height });
    const launch = { theme: this.theme, fillHeight: height };
    const address = await frameAddress(session, threadId);
    if (this.#closed) return;
    const { element, gate } = createFrame({ session, address, title: "Preview", launch });
    const bridge = new AppBridge(openChannel(element, gate), {
      hostVersion: session.version,
      capabilities: {},
      context: { theme: this.theme, displayMode: "inline" },
      onHeight: (height) => this.#set({ height: clampHeight(height) }),
      notifications: { [READY]: () => this.#set({ showing: true }) },
    });
    this.#frame = { element, bridge };
    this.container.append(element);
    this.#flush();
  }

  #set(changes: Partial<PreviewState>): void {
    this.state.update((state) => ({ ...state, ...changes }));
  }
}
