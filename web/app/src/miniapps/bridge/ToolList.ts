import { type JsonValue, Store } from "@sidelight/client";
import { clip, MAX_ERROR_CHARS } from "@sidelight/frames/dialect";
import type { RpcError } from "@sidelight/frames/rpc";
import type { SocketLimits } from "./json";
import { LIST_TOOLS, type Request } from "./protocol";
import { decodeTools } from "./tools";

const PATIENCE_MS = 3000;
const LATE_ANSWER_MS = 30_000;
const LIST_EVERY_MS = 250;

/** One document's tools. However often they change, it lists them at a steady pace, and always after the last change. */
export class ToolList {
  /** Undefined until the first listing has ended. */
  readonly tools = new Store<JsonValue[] | undefined>(undefined);
  #asked = 0;
  #taken = 0;
  #isStale = false;
  #rest?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly request: Request,
    private readonly limits: SocketLimits,
    private readonly onProblems: (problems: string[]) => void,
    private readonly ended: AbortSignal,
  ) {}

  refresh(): void {
    this.#isStale = this.#rest !== undefined;
    if (this.#isStale || this.ended.aborted) return;
    this.#rest = setTimeout(() => {
      this.#rest = undefined;
      if (this.#isStale) this.refresh();
    }, LIST_EVERY_MS);
    void this.#list(++this.#asked);
  }

  async #list(listing: number): Promise<void> {
    const isWanted = (): boolean => listing > this.#taken && !this.ended.aborted;
    const fail = (why: string): void => {
      if (!isWanted()) return;
      this.onProblems([`The app's tools could not be listed. ${clip(why, MAX_ERROR_CHARS)}`]);
      this.tools.update((tools) => tools ?? []);
    };
    const impatience = setTimeout(fail, PATIENCE_MS, `No answer to ${LIST_TOOLS}`);
    try {
      const answer = await this.request(LIST_TOOLS, {}, LATE_ANSWER_MS);
      if (!isWanted()) return;
      this.#taken = listing;
      const { tools, problems } = decodeTools(answer, this.limits);
      this.onProblems(problems);
      if (JSON.stringify(tools) !== JSON.stringify(this.tools.get())) this.tools.set(tools);
    } catch (error) {
      fail((error as RpcError).message);
    } finally {
      clearTimeout(impatience);
    }
  }
}
