import { lazy, memo, Suspense } from "react";
import { formatCounted } from "../format";
import { ErrorBoundary } from "../ui/ErrorBoundary";
import type { FileChipsProps } from "./FileChips";

const FileChips = lazy(() => import("./FileChips"));

/** The composer's files. If the code of their chips cannot be had, it says how many there are. */
export const DraftFiles = memo(function DraftFiles(props: FileChipsProps) {
  if (props.files.length === 0) return null;
  const inWords = <small className="quotes">{formatCounted(props.files.length, "file")}</small>;
  return (
    <ErrorBoundary fallback={inWords}>
      <Suspense fallback={inWords}>
        <FileChips {...props} />
      </Suspense>
    </ErrorBoundary>
  );
});
