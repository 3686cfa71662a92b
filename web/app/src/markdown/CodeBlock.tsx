import type { ReactNode } from "react";
import { CopyButton } from "../ui/CopyButton";
import { Highlighted } from "./Highlighted";

export function CodeBlock({ code, language }: { code: string; language?: string }): ReactNode {
  return (
    <div className="markdown-code">
      <div className="markdown-code-header">
        <span>{language ?? "text"}</span>
        <CopyButton label="Copy code" getText={() => code} />
      </div>
      <pre role="group" aria-label="Code" tabIndex={0}>
        <Highlighted code={code} language={language} />
      </pre>
    </div>
  );
}
