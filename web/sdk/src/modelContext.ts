import type { Tool } from "./types.ts";

export type Descriptor = Omit<Tool, "execute">;

/** The part of WebMCP's `document.modelContext` that is used here. */
export interface ModelContext extends EventTarget {
  registerTool(tool: Tool, options?: { signal?: AbortSignal }): Promise<void>;
  getTools(): Promise<Descriptor[]>;
  executeTool(tool: Descriptor, input: Record<string, unknown>, options: { signal: AbortSignal }): Promise<string>;
}

/** Like a browser's own, except that a name can be registered again, and that errors keep their message. */
export function createModelContext(): ModelContext {
  const tools = new Map<string, Tool>();
  const events = new EventTarget();
  const changed = (): unknown => events.dispatchEvent(new Event("toolchange"));

  return Object.assign<EventTarget, Omit<ModelContext, keyof EventTarget>>(events, {
    registerTool(tool, { signal } = {}) {
      if (!signal?.aborted) tools.set(tool.name, tool);
      signal?.addEventListener("abort", () => tools.get(tool.name) === tool && tools.delete(tool.name) && changed());
      changed();
      return Promise.resolve();
    },
    getTools: () => Promise.resolve([...tools.values()]),
    async executeTool(tool, input, options) {
      const result = await (tool as Tool).execute(input, options);
      return typeof result === "string" ? result : String(JSON.stringify(result));
    },
  });
}
