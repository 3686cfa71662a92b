import { Lightbulb } from "lucide-react";
import type { ReactNode } from "react";
import { Markdown } from "../markdown/Markdown";
import { Disclosure } from "../ui/Disclosure";
import { Spinner } from "../ui/Spinner";

export function ReasoningRow({ text, streaming }: { text: string; streaming: boolean }): ReactNode {
  const summary = (
    <>
      <span className="row-icon">{streaming ? <Spinner /> : <Lightbulb size={14} aria-hidden />}</span>
      {streaming ? "Thinking" : "Reasoning"}
    </>
  );
  return (
    <Disclosure summary={summary}>
      <div className="reasoning">
        <Markdown text={text} streaming={streaming} />
      </div>
    </Disclosure>
  );
}
