import type { ReactNode } from "react";
import { CopyButton } from "../ui/CopyButton";
import { Highlighted } from "./Highlighted";

interface CodeBlockProps {
  code: string;
  language?: string;
  /** Shown in place of the language. */
  title?: string;
}

export function CodeBlock({ code, language, title }: CodeBlockProps): ReactNode {
  return (
    <div className="markdown-code">
      <div className="markdown-code-header">
        <span className="truncate" title={title}>
          {title ?? language ?? "text"}
        </span>
        <CopyButton label="Copy code" getText={() => code} />
      </div>
      <pre role="group" aria-label="Code" tabIndex={0}>
        <Highlighted code={code} language={language} />
      </pre>
    </div>
  );
}
