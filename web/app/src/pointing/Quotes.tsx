import { lazy, type ReactNode, Suspense } from "react";
import { ErrorBoundary } from "../ui/ErrorBoundary";
import type { QuoteChipsProps } from "./QuoteChips";

const QuoteChips = lazy(() => import("./QuoteChips"));

/** The picks of a draft or of a message. Until the code of their chips has come, it says how many there are. */
export function Quotes(props: QuoteChipsProps): ReactNode {
  const count = props.quotes.length;
  if (count === 0) return null;
  const inWords = <small className="quotes">{count === 1 ? "1 pick" : `${count} picks`}</small>;
  return (
    <ErrorBoundary fallback={inWords}>
      <Suspense fallback={inWords}>
        <QuoteChips {...props} />
      </Suspense>
    </ErrorBoundary>
  );
}
