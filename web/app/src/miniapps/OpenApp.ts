import { type AppFinding, type MiniApp, Store } from "@sidelight/client";
import { api } from "../api";
import { framesHaveOrigins } from "../views/frame/probe";
import { MiniAppHost } from "./bridge/MiniAppHost";
import { type Evidence, NO_EVIDENCE } from "./diagnosis";

const NO_SANDBOX: AppFinding = {
  code: "no_sandbox",
  message:
    "This browser cannot reach the name that the sample is served at. " +
    "Point a wildcard name at Sidelight, and set it as sandbox_domain in the configuration.",
  blocking: true,
};

interface OpenAppOptions {
  probeUrl: string | undefined;
  openChat: (prompt?: string) => void;
}

/** An app in its frame, and what is known of whether it works. */
export class OpenApp {
  readonly host: MiniAppHost;
  readonly evidence = new Store(NO_EVIDENCE);
  readonly #app: MiniApp;
  readonly #probeUrl: string | undefined;
  readonly #listening = new AbortController();
  #checks = 0;

  constructor(app: MiniApp, container: HTMLElement, { probeUrl, openChat }: OpenAppOptions) {
    this.#app = app;
    this.#probeUrl = probeUrl;
    this.host = new MiniAppHost(app, container, { openChat });
    const { signal } = this.#listening;
    container.addEventListener("load", () => this.#note({ loaded: true }), { capture: true, signal });
    const unsubscribe = this.host.state.subscribe(() => {
      const { phase } = this.host.state.get();
      this.#note(phase === "ready" ? { phase, hasConnected: true } : { phase });
    });
    signal.addEventListener("abort", unsubscribe);
    void this.#check();
  }

  reload(): void {
    this.host.reload();
    this.evidence.set(NO_EVIDENCE);
    void this.#check();
  }

  close(): void {
    this.#listening.abort();
    this.host.close();
  }

  async #check(): Promise<void> {
    const check = ++this.#checks;
    // Without a check, the handshake's deadline still ends the wait.
    const findings = await this.#find().catch(() => []);
    if (check === this.#checks) this.#note({ findings });
  }

  async #find(): Promise<AppFinding[]> {
    if (this.#app.sample) return (await framesHaveOrigins(this.#probeUrl)) ? [] : [NO_SANDBOX];
    return (await api.checkApp(this.#app.id)).findings;
  }

  #note(news: Partial<Evidence>): void {
    this.evidence.update((known) => ({ ...known, ...news }));
  }
}
