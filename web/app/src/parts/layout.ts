import type { Button, RichPart } from "@sidelight/client";

const KINDS = new Set<string>([
  "text",
  "code",
  "file",
  "diff",
  "table",
  "tree",
  "progress",
  "image",
  "link",
  "button",
  "stored",
] satisfies RichPart["kind"][]);

/** One thing under another in a block. */
export type Row =
  | Exclude<RichPart, { kind: "button" }>
  | { kind: "buttons"; buttons: Button[] }
  | { kind: "fallback"; text: string | undefined };

/** Puts adjacent buttons in one row, and text in place of a newer server's kinds. */
export function layOut(parts: RichPart[], fallback: string | undefined): Row[] {
  const rows: Row[] = [];
  let fellBack = false;
  for (const part of parts) {
    const last = rows.at(-1);
    if (part.kind === "button") {
      if (last?.kind === "buttons") last.buttons.push(part);
      else rows.push({ kind: "buttons", buttons: [part] });
    } else if (KINDS.has(part.kind)) {
      rows.push(part);
    } else if ("text" in part && typeof part.text === "string" && part.text !== "") {
      rows.push({ kind: "fallback", text: part.text });
    } else if (!fellBack) {
      // It stands for the whole block, so once is enough.
      rows.push({ kind: "fallback", text: fallback });
      fellBack = true;
    }
  }
  return rows;
}
