import type { Thread, ToolPart } from "../../../client/src/generated/protocol.ts";
import type { BenchModel, Call } from "./model.ts";
import type { Person } from "./person.ts";
import { Tab } from "./tab.ts";

export function toolParts({ messages }: Thread): ToolPart[] {
  return messages.flatMap(({ parts }) => parts.filter((part) => part.kind === "tool"));
}

export function requireResult(part: ToolPart, wanted: string): void {
  if (part.state !== "done" || !part.result?.text.includes(wanted)) {
    throw new Error(`A call did not return "${wanted}": ${JSON.stringify(part)}`);
  }
}

/** Has the model make the calls one by one, in a new thread's turn. Each is timed at the model, and must return `wanted`. */
export async function timeModelCalls(
  model: BenchModel,
  person: Person,
  calls: Call[],
  wanted: string,
): Promise<number[]> {
  const tab = await Tab.open(person, await person.newThread());
  const { callMs } = await model.during({ calls }, () => tab.turn());
  tab.close();
  const parts = toolParts(await person.thread(tab.threadId));
  if (parts.length !== calls.length) throw new Error(`Of ${calls.length} calls, ${parts.length} were stored.`);
  for (const part of parts) requireResult(part, wanted);
  return callMs;
}
