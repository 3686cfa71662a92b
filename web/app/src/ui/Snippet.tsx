import type { ReactNode } from "react";
import { CopyButton } from "./CopyButton";
import { Verbatim } from "./Verbatim";

/** Lines for the configuration file. */
export function Snippet({ children }: { children: string }): ReactNode {
  return (
    <div className="snippet">
      <Verbatim>{children}</Verbatim>
      <CopyButton label="Copy configuration" getText={() => children} />
    </div>
  );
}
