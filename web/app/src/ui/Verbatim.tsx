import type { ReactNode } from "react";

/** Text exactly as it is, in a box that scrolls, by keyboard too. */
export function Verbatim({ children }: { children: string }): ReactNode {
  return (
    <pre className="verbatim" tabIndex={0}>
      {children}
    </pre>
  );
}
