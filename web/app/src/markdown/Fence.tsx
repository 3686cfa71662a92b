import type { Tokens } from "marked";
import { createContext, lazy, type ReactNode, Suspense, useContext } from "react";
import { ErrorBoundary } from "../ui/ErrorBoundary";
import { CodeBlock } from "./CodeBlock";
import { Maths } from "./Maths";

const Diagram = lazy(() => import("./Diagram"));

const CLOSING_FENCE = /\n\s*(`{3,}|~{3,})\s*$/;

/** True inside the last block of a text that is still being written. */
export const Growing = createContext(false);

/** Code, or once it is whole, the diagram or formula that it describes. */
export function Fence({ token }: { token: Tokens.Code }): ReactNode {
  const isGrowing = useContext(Growing);
  const language = /^[\w+#.-]{1,24}/.exec(token.lang ?? "")?.[0];
  const kind = language?.toLowerCase();
  const code = <CodeBlock code={token.text} language={language} />;
  if ((kind !== "mermaid" && kind !== "math") || (isGrowing && !CLOSING_FENCE.test(token.raw))) return code;
  if (kind === "math") return <Maths tex={token.text} display />;
  return (
    <ErrorBoundary fallback={code}>
      <Suspense fallback={code}>
        <Diagram source={token.text} />
      </Suspense>
    </ErrorBoundary>
  );
}
