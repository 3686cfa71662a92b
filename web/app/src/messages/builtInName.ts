import type { JsonValue, ToolPart } from "@sidelight/client";

const NOUNS = new Set(["text", "code", "file", "diff", "table", "tree", "progress", "image", "link", "button"]);
const MOST_NOUNS = 3;

/** Words for a built-in call that is part of the conversation, where a tool's name would tell a reader nothing. */
export function builtInName({ tool, name, arguments: values }: ToolPart): string | undefined {
  // A call that is still being written has no real name yet.
  switch (tool ?? `sidelight.${name}`) {
    case "sidelight.ask_user":
      return typeof values.title === "string" ? `Question: ${values.title}` : "Question";
    case "sidelight.show_parts":
      return `Show ${nounsFor(values.parts)}`;
    case "sidelight.browser_action":
      return (typeof values.actionSummary === "string" && values.actionSummary.trim()) || "Use your browser";
    default:
      return undefined;
  }
}

/** What the person answered to `ask_user`. */
export function answerIn({ tool, result }: ToolPart): string | undefined {
  return tool === "sidelight.ask_user" ? /^The user answered: (.+)/.exec(result?.text ?? "")?.[1] : undefined;
}

function nounsFor(parts: JsonValue | undefined): string {
  const kinds = Array.isArray(parts) ? parts.map((part) => (part as { kind?: string } | null)?.kind ?? "") : [];
  const nouns = [...new Set(kinds)].filter((kind) => NOUNS.has(kind));
  if (nouns.length === 0 || nouns.length > MOST_NOUNS) return "content";
  const counted = nouns.map((noun) => {
    const several = kinds.indexOf(noun) !== kinds.lastIndexOf(noun) && !["text", "code", "progress"].includes(noun);
    return several ? `${noun}s` : noun;
  });
  return new Intl.ListFormat("en-GB").format(counted);
}
