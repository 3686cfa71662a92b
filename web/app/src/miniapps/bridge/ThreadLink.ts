import type { Connection, Readable, SurfaceReport, TabReply } from "@sidelight/client";
import type { Params } from "@sidelight/frames/rpc";
import type { Resident, SurfaceRegistry } from "../../views/registry";
import type { Standing } from "./Reception";
import { until } from "./until";

const PULL_MS = 2000;
/** What a reading keeps back for the pull, when it has to wait for the handshake. */
const LEAST_PULL_MS = 600;

/** Lends whichever document is in the frame to one thread, until it is closed. */
export class ThreadLink implements Resident {
  readonly markUsed: () => void;
  readonly #stops: (() => void)[];
  #stopFollowingTools?: () => void;
  #offeredId?: string;

  constructor(
    readonly threadId: string,
    private readonly standing: Readable<Standing>,
    private readonly connection: Pick<Connection, "send" | "onFrame">,
    registry: SurfaceRegistry,
  ) {
    const registration = registry.registerResident(this);
    this.markUsed = () => registration.markUsed();
    this.#stops = [
      () => registration.remove(),
      () => this.#stopFollowingTools?.(),
      () => this.#withdraw(),
      standing.subscribe(() => this.#followGuest()),
      connection.onFrame((frame) => {
        const { guest } = standing.get();
        if (frame.type === "miniAppSkipped" && frame.surfaceId === guest?.surfaceId) {
          guest.complain("skipped", frame.reasons);
        }
      }),
    ];
    this.#followGuest();
  }

  async offered(timeoutMs: number): Promise<void> {
    const deadline = Date.now() + timeoutMs;
    await this.#connected(timeoutMs);
    const { guest } = this.standing.get();
    if (guest) await until(guest.toolList.tools, Boolean, deadline - Date.now());
  }

  async report(timeoutMs: number): Promise<SurfaceReport | undefined> {
    const deadline = Date.now() + timeoutMs;
    for (;;) {
      await this.#connected(deadline - LEAST_PULL_MS - Date.now());
      const { guest } = this.standing.get();
      const report = await guest?.report(Math.min(PULL_MS, deadline - Date.now()));
      if (!guest || guest === this.standing.get().guest) return report;
      // The app went to another page in the meantime.
      if (Date.now() >= deadline) return undefined;
    }
  }

  async callTool(surfaceId: string, name: string, args: Params, signal: AbortSignal): Promise<TabReply> {
    const { guest } = this.standing.get();
    return guest?.surfaceId === surfaceId ? guest.callTool(name, args, signal) : { kind: "notMounted" };
  }

  close(): void {
    for (const stop of this.#stops) stop();
  }

  #connected(timeoutMs: number): Promise<void> {
    return until(this.standing, ({ phase }) => phase !== "connecting", timeoutMs);
  }

  #followGuest(): void {
    const { guest } = this.standing.get();
    this.#stopFollowingTools?.();
    this.#withdraw();
    if (!guest) return;
    const offer = (): void => {
      const tools = guest.toolList.tools.get();
      if (!tools) return;
      this.#offeredId = guest.surfaceId;
      this.connection.send({ type: "miniAppOffer", threadId: this.threadId, surfaceId: guest.surfaceId, tools });
    };
    this.#stopFollowingTools = guest.toolList.tools.subscribe(() => {
      guest.complain("skipped", []);
      offer();
    });
    offer();
  }

  #withdraw(): void {
    if (this.#offeredId === undefined) return;
    this.connection.send({ type: "miniAppClosed", threadId: this.threadId, surfaceId: this.#offeredId });
    this.#offeredId = undefined;
  }
}
