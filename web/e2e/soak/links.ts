import type { Readable } from "node:stream";

export type LinkKind = "tab" | "event stream" | "device";

/** The open connections to the server, for the faults to cut and stall. */
export class Links {
  private readonly kinds = new Map<Readable, LinkKind>();

  add(kind: LinkKind, link: Readable): void {
    this.kinds.set(link, kind);
    // A server that is killed resets its connections.
    link.on("error", () => undefined).once("close", () => this.kinds.delete(link));
  }

  of(...kinds: LinkKind[]): Readable[] {
    return [...this.kinds].flatMap(([link, kind]) => (kinds.includes(kind) ? [link] : []));
  }
}
