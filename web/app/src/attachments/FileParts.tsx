import type { Attachment } from "@sidelight/client";
import { lazy, type ReactNode, Suspense } from "react";
import { ErrorBoundary } from "../ui/ErrorBoundary";

const SentFiles = lazy(() => import("./SentFiles"));

export interface FilePartsProps {
  /** Undefined while the message is on its way, when its files are still uploads. */
  threadId: string | undefined;
  files: Attachment[];
}

/** The files of a message. Until the code that draws them has come, it names them. */
export function FileParts(props: FilePartsProps): ReactNode {
  if (props.files.length === 0) return null;
  const inWords = <small>{props.files.map(({ name }) => name).join(", ")}</small>;
  return (
    <ErrorBoundary fallback={inWords}>
      <Suspense fallback={inWords}>
        <SentFiles {...props} />
      </Suspense>
    </ErrorBoundary>
  );
}
