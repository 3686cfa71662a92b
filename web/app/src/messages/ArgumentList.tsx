import type { Arguments, Handle, JsonValue } from "@sidelight/client";
import { type ReactNode, useCallback, useState } from "react";
import { api } from "../api";
import { formatBytes } from "../format";
import { Button } from "../ui/Button";
import { Loaded } from "../ui/Loaded";
import { useLoad } from "../ui/useLoad";
import { Verbatim } from "../ui/Verbatim";

const INLINE_CHARS = 120;

interface ArgumentListProps {
  threadId: string;
  values: Arguments["arguments"];
  stored: Arguments["storedArguments"];
  /** Fetches stored values without waiting for a click. */
  eager?: boolean;
}

export function ArgumentList({ threadId, values, stored, eager = false }: ArgumentListProps): ReactNode {
  const handles = new Map(Object.entries(stored ?? {}));
  const entries = Object.entries(values);
  if (entries.length === 0) return <p className="tool-note">No arguments.</p>;
  return (
    <dl className="arguments">
      {entries.map(([name, value]) => {
        const handle = handles.get(name);
        return (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{handle ? <Stored threadId={threadId} handle={handle} eager={eager} /> : <Value value={value} />}</dd>
          </div>
        );
      })}
    </dl>
  );
}

function Value({ value }: { value: JsonValue }): ReactNode {
  const plain = typeof value === "string" && value.trim() !== "";
  const text = plain ? value : JSON.stringify(value, null, 2);
  if (text.length > INLINE_CHARS || text.includes("\n")) return <Verbatim>{text}</Verbatim>;
  return plain ? text : <code>{text}</code>;
}

function Stored({ threadId, handle, eager }: { threadId: string; handle: Handle; eager: boolean }): ReactNode {
  const [wanted, setWanted] = useState(eager);
  if (wanted) return <StoredText threadId={threadId} hash={handle.hash} />;
  return (
    <Button size="sm" onClick={() => setWanted(true)}>
      Show {formatBytes(handle.bytes)} of text
    </Button>
  );
}

function StoredText({ threadId, hash }: { threadId: string; hash: string }): ReactNode {
  const load = useLoad(useCallback(() => api.blob(threadId, hash), [threadId, hash]));
  return (
    <Loaded load={load} what="the text">
      {(text) => <Verbatim>{text}</Verbatim>}
    </Loaded>
  );
}
