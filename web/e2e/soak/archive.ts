import type { Thread, ThreadList } from "../../client/src/generated/protocol.ts";
import { difference } from "./checks.ts";
import type { Rest } from "./rest.ts";
import type { Witness } from "./witness.ts";

/** Larger threads are deleted, or they would fill the disk for good. */
const MOST_KEPT_CHARS = 100_000;

/** The threads that have been checked. Later faults must neither change one nor bring a deleted one back. */
export class Archive {
  private readonly kept: Thread[] = [];
  private readonly deleted = new Set<string>();

  constructor(
    private readonly rest: Rest,
    private readonly witness: Witness,
  ) {}

  async add(thread: Thread, isUnwanted: boolean): Promise<void> {
    this.witness.count("thread: checked");
    if (!isUnwanted && JSON.stringify(thread).length <= MOST_KEPT_CHARS) return void this.kept.push(thread);
    const { status, body, wasRepeated } = await this.rest.answer("DELETE", `/api/threads/${thread.id}`);
    if (status >= 300 && !(status === 404 && wasRepeated))
      this.witness.violated("refused", `deleting ${thread.id}: ${body}`);
    this.deleted.add(thread.id);
    this.witness.count("thread: deleted");
  }

  async check(): Promise<void> {
    const { rest, witness } = this;
    for (let cursor: string | undefined = ""; cursor !== undefined;) {
      const query: string = cursor && `?cursor=${encodeURIComponent(cursor)}`;
      const page = await rest.json<ThreadList>("GET", `/api/threads${query}`);
      for (const { id, status } of page.threads) {
        if (this.deleted.has(id)) witness.violated("lost", `the deleted thread ${id} is back`);
        if (status !== "idle") witness.violated("stuck", `${id} is listed as ${status}`);
      }
      cursor = page.nextCursor;
    }
    for (const thread of this.kept) {
      const change = difference(thread, await rest.json<Thread>("GET", `/api/threads/${thread.id}`));
      if (change) witness.violated("lost", `${thread.id} has changed since it was checked, in ${change}`);
    }
  }
}
