import { Store } from "@sidelight/client";
import { INVALID_REQUEST, type Params, RpcError } from "@sidelight/frames/rpc";
import { Guest, type Services } from "./Guest";
import { decodeHello, type Hello, INITIALIZE, PROTOCOL, UNSUPPORTED_VERSION } from "./protocol";
import { RateLimit } from "./RateLimit";

const HANDSHAKE_MS = 8000;
const HANDSHAKE_BURST = 20;
const HANDSHAKES_PER_SECOND = 2;
/** The handshake of version 1, which is refused like any other version. */
const FIRST_INITIALIZE = "initialize";

export interface Standing {
  phase: "connecting" | "ready" | "unreachable";
  /** Present while it is ready. */
  guest?: Guest;
  /** Why the last handshake was refused. */
  refusal?: string;
}

/** Follows the documents that come and go in one frame, and takes each message to the one that is there. */
export class Reception {
  readonly standing = new Store<Standing>({ phase: "connecting" });
  readonly #services: Services;
  readonly #handshakes = new RateLimit(HANDSHAKE_BURST, HANDSHAKES_PER_SECOND);
  /** It may be missing, or not yet greeted. */
  #guest?: Guest;
  /** Whether the frame's last `load` is not known to have been a guest's own. */
  #hasUnclaimedLoad = false;
  #deadline?: ReturnType<typeof setTimeout>;

  constructor(services: Omit<Services, "nextRequestId">) {
    // One series for all documents, so that a late answer is never taken for another.
    let requests = 0;
    this.#services = {
      ...services,
      nextRequestId: () => ++requests,
      post: (message) => services.post({ jsonrpc: "2.0", protocol: PROTOCOL, ...message }),
    };
    this.#wait();
  }

  /** The message is known to come from the frame. */
  receive({ protocol, jsonrpc, id, method, params, result, error }: Params): void {
    if (protocol !== PROTOCOL) return;
    const hasId = typeof id === "string" || typeof id === "number";
    // Both sides number their requests, so only `method` tells a request from an answer.
    if (method === undefined && hasId) {
      return this.#guest?.receive({ jsonrpc, id, result, error: error ?? undefined });
    }
    try {
      if (jsonrpc !== "2.0" || typeof method !== "string" || (!hasId && id !== undefined)) {
        throw new RpcError(INVALID_REQUEST, "This is not a JSON-RPC 2.0 request");
      }
      if (hasId && method === INITIALIZE) this.#shakeHands(id, params);
      else if (this.#guest) this.#guest.receive({ jsonrpc, id, method, params });
      else if (hasId && method === FIRST_INITIALIZE) this.#shakeHands(id, { protocolVersion: 1 });
      else throw new RpcError(INVALID_REQUEST, `Send ${INITIALIZE} first`);
    } catch (thrown) {
      if (!(thrown instanceof RpcError)) throw thrown;
      const { code, message } = thrown;
      if (id !== undefined && method !== undefined) this.#answerWithError(hasId ? id : null, code, message);
    }
  }

  /** The frame has raised `load`. */
  loaded(): void {
    const guest = this.#guest;
    if (guest) void guest.greeted.then(() => guest === this.#guest && guest.presence.check());
    else this.#hasUnclaimedLoad = true;
  }

  /** The frame is being replaced. */
  restart(): void {
    this.close();
    this.#hasUnclaimedLoad = false;
    this.#wait();
  }

  close(): void {
    this.#dismiss();
    clearTimeout(this.#deadline);
    this.standing.set({ phase: "connecting" });
  }

  #shakeHands(id: unknown, params: unknown): void {
    if (!this.#handshakes.take()) throw new RpcError(INVALID_REQUEST, "Too many handshakes");
    const hello = this.#readHello(params);
    const held = this.#guest;
    if (held && hello.documentId !== undefined && hello.documentId === held.hello.documentId) {
      return held.greetAgain(hello, id);
    }
    const mayHaveLoaded = this.#hasUnclaimedLoad || (held !== undefined && held.presence.state.get() !== "present");
    this.restart();
    const guest = (this.#guest = new Guest(hello, id, mayHaveLoaded, this.#services));
    void guest.greeted.then(() => this.#follow(guest));
    guest.presence.state.subscribe(() => this.#follow(guest));
  }

  #readHello(params: unknown): Hello {
    try {
      return decodeHello(params);
    } catch (thrown) {
      const { code, message } = thrown as RpcError;
      // A working guest is not dropped for a stray message. If it has gone, the next `load` shows that.
      if (this.standing.get().guest && code !== UNSUPPORTED_VERSION) throw thrown;
      this.close();
      this.standing.set({ phase: "unreachable", refusal: `The app's handshake was refused: ${message}.` });
      throw thrown;
    }
  }

  #follow(guest: Guest): void {
    if (guest !== this.#guest) return;
    const whereabouts = guest.presence.state.get();
    const isShown = this.standing.get().guest === guest;
    if (whereabouts === "gone") {
      this.#dismiss();
      this.#hasUnclaimedLoad = true;
    }
    if (whereabouts === "gone" || whereabouts === "missing") {
      if (isShown) this.#wait();
    } else if (!isShown) {
      clearTimeout(this.#deadline);
      this.standing.set({ phase: "ready", guest });
    }
  }

  #dismiss(): void {
    const guest = this.#guest;
    this.#guest = undefined;
    guest?.end();
  }

  #wait(): void {
    clearTimeout(this.#deadline);
    this.#deadline = setTimeout(() => this.standing.set({ phase: "unreachable" }), HANDSHAKE_MS);
    this.standing.set({ phase: "connecting" });
  }

  #answerWithError(id: unknown, code: number, message: string): void {
    this.#services.post({ id, error: { code, message } });
  }
}
