import { FoldVertical } from "lucide-react";
import type { ReactNode } from "react";
import { Markdown } from "../markdown/Markdown";
import { Disclosure } from "../ui/Disclosure";
import { Spinner } from "../ui/Spinner";

/** Marks where the model's context filled, and opens to show what the model gets in place of the earlier turns. */
export function SummaryRow({ text, streaming }: { text: string; streaming: boolean }): ReactNode {
  if (text === "") {
    return (
      <p className="divider" role="status">
        {streaming && <Spinner />}
        <span>{streaming ? "Summarising earlier messages to make room…" : "Earlier messages were not summarised"}</span>
      </p>
    );
  }
  const summary = (
    <>
      <FoldVertical size={14} aria-hidden />
      <span className="truncate">Earlier messages were summarised</span>
    </>
  );
  return (
    <Disclosure className="summary-row" summary={summary}>
      <div className="summary-text">
        <p className="tool-note">The model now gets this in place of the earlier messages. You keep them all.</p>
        <Markdown text={text} />
      </div>
    </Disclosure>
  );
}
