// A page's own tools, through WebMCP.

import { StepError } from "./error.ts";
import { openGate } from "./gate.ts";
import { copyMasker } from "./secrets.ts";

interface RegisteredTool {
  name: string;
  description?: string;
  inputSchema?: string | object;
  window?: Window;
}

interface ModelContext {
  getTools(): Promise<RegisteredTool[]>;
  executeTool(tool: RegisteredTool, input: object, options: { signal: AbortSignal }): Promise<string | null>;
}

export interface PageTool {
  name: string;
  description: string;
  /** JSON. */
  schema: string;
}

function modelContext(): ModelContext | undefined {
  const context = (document as { modelContext?: ModelContext }).modelContext;
  return typeof context?.getTools === "function" ? context : undefined;
}

/** Those of other frames are listed there, if they are granted. */
async function ownTools(context: ModelContext): Promise<RegisteredTool[]> {
  return (await context.getTools()).filter((tool) => tool.window === window);
}

/** Nothing, where the browser has no WebMCP. */
export async function listTools(): Promise<PageTool[] | undefined> {
  const context = modelContext();
  return (context && (await ownTools(context)))?.map(({ name, description = "", inputSchema = "{}" }) => {
    return { name, description, schema: typeof inputSchema === "string" ? inputSchema : JSON.stringify(inputSchema) };
  });
}

export async function callTool(name: string, input: object, timeoutMs: number): Promise<string> {
  const context = modelContext();
  const tool = context && (await ownTools(context)).find((each) => each.name === name);
  if (!tool) throw new StepError("The page no longer has that tool.", "TARGET_CHANGED");
  openGate();
  // The tool may fill a secret field, or clear one.
  const maskEarlier = copyMasker();
  const mask = (text: string): string => copyMasker()(maskEarlier(text));
  try {
    return mask((await context.executeTool(tool, input, { signal: AbortSignal.timeout(timeoutMs) })) ?? "");
  } catch (error) {
    throw new StepError(`The page's tool failed: ${mask((error as Error).message)}`);
  }
}
