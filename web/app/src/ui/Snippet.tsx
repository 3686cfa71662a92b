import type { ReactNode } from "react";
import { CopyButton } from "./CopyButton";
import { Verbatim } from "./Verbatim";

interface SnippetProps {
  copyLabel?: string;
  children: string;
}

/** Lines to be copied, such as those for the configuration file. */
export function Snippet({ copyLabel = "Copy configuration", children }: SnippetProps): ReactNode {
  return (
    <div className="snippet">
      <Verbatim>{children}</Verbatim>
      <CopyButton label={copyLabel} getText={() => children} />
    </div>
  );
}
