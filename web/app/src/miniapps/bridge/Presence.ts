import { Store } from "@sidelight/client";
import { NO_ANSWER, type Params, type RpcError } from "@sidelight/frames/rpc";
import * as protocol from "./protocol";

const ANSWER_MS = 500;
const ASK_AGAIN_MS = 1000;
const GIVE_UP_MS = 30_000;

/**
 * - `checking`: the frame has just loaded something, and the document has been asked whether that was itself.
 * - `unsure`: it did not answer, and need not have. It is kept, but what it said is not given as current.
 * - `missing`: it should have answered. It counts as gone, unless it was only busy and answers late.
 */
export type Whereabouts = "present" | "checking" | "unsure" | "missing" | "gone";

/**
 * Whether a document that shook hands is still the one in the frame. A `load` cannot say, because a handshake may come
 * before or after its own. So the document is asked. Without a `documentId` any answer will do: messages from a frame
 * keep their order, so a new document's handshake would have come first.
 */
export class Presence {
  readonly state = new Store<Whereabouts>("present");
  #hasSeenLoad = false;
  #stopChecking?: () => void;

  /** `mayHaveLoaded`: the frame's last `load` was nobody's, so it may have been this document's. */
  constructor(
    private readonly hello: protocol.Hello,
    private readonly request: protocol.Request,
    private readonly mayHaveLoaded: boolean,
  ) {}

  /** Called after each `load`. */
  check(): void {
    // A document loads only once.
    if (this.#hasSeenLoad && !this.#mustAnswer) return this.settle("gone");
    this.#hasSeenLoad = true;
    if (!this.#mustAnswer && !this.mayHaveLoaded) return;

    this.#stopChecking?.();
    let isCurrent = true;
    const ask = (): void => {
      for (const [method, params] of this.#probes()) {
        this.request(method, params, GIVE_UP_MS).then(
          (answer) => isCurrent && this.settle(this.#isOwn(answer) ? "present" : "gone"),
          ({ code }: RpcError) => isCurrent && code !== NO_ANSWER && this.settle("present"),
        );
      }
    };
    const timers = [setTimeout(() => this.state.set(this.#mustAnswer ? "missing" : "unsure"), ANSWER_MS)];
    // An answer can be lost to the limit on messages.
    if (this.#mustAnswer) {
      const giveUp = setTimeout(() => this.settle("gone"), GIVE_UP_MS);
      timers.push(giveUp, setInterval(ask, ASK_AGAIN_MS));
    }
    this.#stopChecking = () => {
      isCurrent = false;
      timers.forEach((timer) => clearTimeout(timer));
    };
    if (this.state.get() === "present") this.state.set("checking");
    ask();
  }

  /** Whatever speaks from the frame has shaken hands, which is all that a document without an id can show. */
  heard(): void {
    if (this.hello.documentId === undefined) this.settle("present");
  }

  settle(whereabouts: "present" | "gone"): void {
    this.#stopChecking?.();
    if (this.state.get() !== "gone") this.state.set(whereabouts);
  }

  get #mustAnswer(): boolean {
    const { documentId, declares, version } = this.hello;
    return documentId !== undefined || declares.has("tools") || (version === 3 && declares.has("context"));
  }

  #isOwn(answer: Params): boolean {
    return this.hello.documentId === undefined || this.hello.documentId === protocol.documentIdIn(answer);
  }

  /** Requests that change nothing. */
  #probes(): [string, Params][] {
    if (this.hello.documentId !== undefined) return [[protocol.IDENTIFY, {}]];
    if (this.#mustAnswer) return [[this.hello.declares.has("tools") ? protocol.LIST_TOOLS : protocol.GET_CONTEXT, {}]];
    return [
      [protocol.ELEMENT_AT, { x: 0, y: 0 }],
      [protocol.SELECTION_QUERY, { rect: { x: 0, y: 0, width: 1, height: 1 } }],
    ];
  }
}
