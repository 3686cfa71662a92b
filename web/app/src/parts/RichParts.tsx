import type { RichPart } from "@sidelight/client";
import { lazy, type ReactNode, Suspense } from "react";
import { ErrorBoundary } from "../ui/ErrorBoundary";
import { Loading } from "../ui/Placeholder";

const PartList = lazy(() => import("./PartList"));

export interface RichPartsProps {
  threadId: string;
  parts: RichPart[];
  /** Plain text that stands for all of the parts. */
  fallback?: string;
}

/** The way in to the code that draws parts, which the first page does not load. */
export function RichParts(props: RichPartsProps): ReactNode {
  if (props.parts.length === 0) return props.fallback && <Fallback text={props.fallback} />;
  return (
    <ErrorBoundary resetKey={props.parts} fallback={<Fallback text={props.fallback} />}>
      <Suspense fallback={<Loading>Loading…</Loading>}>
        <PartList {...props} />
      </Suspense>
    </ErrorBoundary>
  );
}

export function Fallback({ text }: { text: string | undefined }): ReactNode {
  if (text) return <p className="rich-fallback">{text}</p>;
  return <p className="tool-note">This page cannot show what is here. A reload may help.</p>;
}
