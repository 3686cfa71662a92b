import { type Handlers, messageOf } from "./channel.ts";
import type { Descriptor, ModelContext } from "./modelContext.ts";

interface Result {
  content: string;
  isError?: boolean;
}

/** WebMCP gives every result as text. If that is an MCP result in JSON, the protocol wants the text inside. */
export function toResult(text: string): Result {
  try {
    const { content, isError } = JSON.parse(text) as { content: { type: string; text: string }[]; isError?: boolean };
    if (content[0] && content.every(({ type }) => /^(text|image|audio|resource(_link)?)$/.test(type))) {
      return {
        content: content.map((block) => block.text ?? `[${block.type}]`).join("\n"),
        isError: isError === true,
      };
    }
  } catch {
    // Plain text, or other JSON.
  }
  return { content: text === "undefined" ? "Done." : text };
}

/** Lists and runs the tools of these registries. Where two have the same name, the later one counts. */
export function toolHandlers(registries: () => ModelContext[]): Handlers {
  const byName = async (): Promise<Map<string, [Descriptor, ModelContext]>> => {
    const found = new Map<string, [Descriptor, ModelContext]>();
    for (const registry of registries()) {
      try {
        for (const tool of await registry.getTools()) found.set(tool.name, [tool, registry]);
      } catch {
        // A browser's own refuses in a frame that is not allowed tools.
      }
    }
    return found;
  };

  return {
    "tools/list": async () => ({
      tools: [...(await byName()).values()].map(([{ name, title, description, inputSchema, annotations }]) => ({
        name,
        description,
        inputSchema,
        annotations: { title: title || annotations?.title, readOnlyHint: annotations?.readOnlyHint },
      })),
    }),
    "tools/call": async (call: { name: string; arguments?: Record<string, unknown> }, signal): Promise<Result> => {
      try {
        const [tool, registry] = (await byName()).get(call.name) ?? [];
        if (!tool || !registry) throw new Error(`The app has no tool ${call.name}`);
        return toResult(await registry.executeTool(tool, call.arguments ?? {}, { signal }));
      } catch (error) {
        return { content: messageOf(error), isError: true };
      }
    },
  };
}
