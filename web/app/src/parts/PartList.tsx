import type { Handle, RichPart } from "@sidelight/client";
import { Fragment, type ReactNode, useCallback, useState } from "react";
import { api } from "../api";
import { formatBytes } from "../format";
import { Markdown } from "../markdown/Markdown";
import { Button } from "../ui/Button";
import { Loaded } from "../ui/Loaded";
import { useLoad } from "../ui/useLoad";
import { ButtonRow } from "./ButtonRow";
import { Code } from "./Code";
import { DataTable } from "./DataTable";
import { Diff } from "./Diff";
import { layOut, type Row } from "./layout";
import "./parts.css";
import { Picture } from "./Picture";
import { ProgressBar } from "./ProgressBar";
import { FileReference, LinkReference } from "./references";
import { Fallback, type RichPartsProps } from "./RichParts";
import { Tree } from "./Tree";

/** A larger part waits for a click. */
const EAGER_BYTES = 1_000_000;

export default function PartList({ threadId, parts, fallback }: RichPartsProps): ReactNode {
  return (
    <div className="rich">
      {layOut(parts, fallback).map((row, index) => (
        <Fragment key={index}>{draw(threadId, row)}</Fragment>
      ))}
    </div>
  );
}

function draw(threadId: string, row: Row): ReactNode {
  switch (row.kind) {
    case "text":
      return <Markdown text={row.text} />;
    case "code":
      return <Code part={row} />;
    case "file":
      return <FileReference file={row} />;
    case "diff":
      return <Diff diff={row} />;
    case "table":
      return <DataTable table={row} />;
    case "tree":
      return <Tree root={row} />;
    case "progress":
      return <ProgressBar progress={row} />;
    case "image":
      return <Picture image={row} />;
    case "link":
      return <LinkReference url={row.url} title={row.title} />;
    case "buttons":
      return <ButtonRow threadId={threadId} buttons={row.buttons} />;
    case "stored":
      return <Stored threadId={threadId} handle={row.handle} text={row.text} />;
    case "fallback":
      return <Fallback text={row.text} />;
  }
}

interface StoredProps {
  threadId: string;
  handle: Handle;
  text: string;
}

function Stored(props: StoredProps): ReactNode {
  const [wanted, setWanted] = useState(false);
  if (wanted || props.handle.bytes <= EAGER_BYTES) return <Fetched {...props} />;
  return (
    <div className="rich-card rich-header">
      <span className="truncate">{props.text}</span>
      <Button size="sm" onClick={() => setWanted(true)}>
        Show ({formatBytes(props.handle.bytes)})
      </Button>
    </div>
  );
}

function Fetched({ threadId, handle: { hash }, text }: StoredProps): ReactNode {
  const load = useLoad(
    useCallback(async () => JSON.parse(await api.blob(threadId, hash)) as RichPart, [threadId, hash]),
  );
  return (
    <Loaded load={load} what="a large part">
      {(part) => <PartList threadId={threadId} parts={[part]} fallback={text} />}
    </Loaded>
  );
}
