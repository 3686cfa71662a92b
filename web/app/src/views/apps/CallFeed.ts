import type { ToolPart } from "@sidelight/client";
import { TOOL_CANCELLED, TOOL_INPUT, TOOL_INPUT_PARTIAL, TOOL_RESULT } from "@sidelight/frames/dialect";
import type { Params } from "@sidelight/frames/rpc";
import { isUnderWay } from "../calls";
import { parsePartial } from "./partialJson";

const PARTIAL_EVERY_MS = 50;
/** Each partial input holds all so far, so long ones are sent less often. */
const CHARS_PER_MS = 500;

export type ReadBlob = (hash: string) => Promise<string>;

/** Tells an app of a call, in the order that MCP Apps demands: partial inputs, the input once, and one ending. */
export class CallFeed {
  #part?: ToolPart;
  #told?: { id: string; partial?: string; input?: true; ending?: true };
  #work = Promise.resolve();

  constructor(
    private readonly readBlob: ReadBlob,
    private readonly notify: (method: string, params: Params) => void,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  /** Takes the call as it is now, or another call. Resolves once the app has been told. */
  show(part: ToolPart): Promise<void> {
    this.#part = part;
    return (this.#work = this.#work.then(() => this.#tell(part)).catch(this.onFailure));
  }

  /** Sends nothing more. */
  stop(): void {
    this.#part = undefined;
  }

  async #tell(part: ToolPart): Promise<void> {
    if (part !== this.#part) return;
    const told = this.#told?.id === part.id ? this.#told : (this.#told = { id: part.id });
    const send = (method: string, params: Params): void => {
      if (this.#part) this.notify(method, params);
    };

    // Until the call starts, its arguments are not final.
    if (isUnderWay(part) && part.state !== "running" && !told.input) {
      const text = part.partialArguments ?? JSON.stringify(await inputOf(part, this.readBlob));
      const soFar = text === told.partial ? undefined : parsePartial(text);
      if (!soFar || Object.keys(soFar).length === 0) return;
      told.partial = text;
      send(TOOL_INPUT_PARTIAL, { arguments: soFar });
      await new Promise((resolve) => setTimeout(resolve, Math.max(PARTIAL_EVERY_MS, text.length / CHARS_PER_MS)));
      return;
    }
    if (!told.input && part.partialArguments === undefined) {
      send(TOOL_INPUT, { arguments: await inputOf(part, this.readBlob) });
      told.input = true;
    }
    if (told.ending || isUnderWay(part)) return;
    const result = await resultOf(part, this.readBlob);
    if (result) send(TOOL_RESULT, result);
    else send(TOOL_CANCELLED, { reason: part.result?.text || part.state });
    told.ending = true;
  }
}

export async function inputOf(part: ToolPart, readBlob: ReadBlob): Promise<Params> {
  const stored = Object.entries(part.storedArguments ?? {}).map(async ([key, handle]): Promise<[string, unknown]> => {
    const text = await readBlob(handle.hash);
    return [key, handle.json ? JSON.parse(text) : text];
  });
  return { ...part.arguments, ...Object.fromEntries(await Promise.all(stored)) };
}

/** What the tool itself returned. A call that was refused, or broke off, has no such thing. */
export async function resultOf(
  { state, startedAt, result }: ToolPart,
  readBlob: ReadBlob,
): Promise<Params | undefined> {
  if (state !== "done" && !(state === "failed" && startedAt !== undefined)) return undefined;
  if (result?.full) return JSON.parse(await readBlob(result.full.hash)) as Params;
  return { content: result?.text ? [{ type: "text", text: result.text }] : [], isError: state === "failed" };
}
