import type { Handle, JsonValue } from "@sidelight/client";
import { Download, ExternalLink, FileText, Link2 } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { api } from "../api";
import { pageAt } from "../asks/address";
import { formatBytes } from "../format";
import { CopyButton } from "../ui/CopyButton";
import { Disclosure } from "../ui/Disclosure";
import { IconButton } from "../ui/IconButton";
import { Loaded } from "../ui/Loaded";
import { toast } from "../ui/toast";
import { useLoad } from "../ui/useLoad";
import { Verbatim } from "../ui/Verbatim";
import "./results.css";
import { type Block, mediumOf, readBlock } from "./resultBlocks";
import { withoutTerminalCodes } from "./text";

type FileBlock = Extract<Block, { kind: "file" }>;

const DOWNLOAD_START_MS = 10_000;

export default function WholeResult({ threadId, handle }: { threadId: string; handle: Handle }): ReactNode {
  const load = useLoad(useCallback(() => loadResult(threadId, handle.hash), [threadId, handle.hash]));
  return (
    <Loaded load={load} what="the result">
      {({ blocks, structured }) => (
        <div className="result">
          {blocks.map((block, index) => {
            if (block.kind === "text") return <Verbatim key={index}>{withoutTerminalCodes(block.text)}</Verbatim>;
            return block.kind === "file" ? <File key={index} file={block} /> : <Link key={index} link={block} />;
          })}
          {blocks.length === 0 &&
            (structured ? <Verbatim>{structured}</Verbatim> : <p className="tool-note">Empty.</p>)}
          {blocks.length > 0 && structured && (
            <Disclosure summary="Structured content">
              <Verbatim>{structured}</Verbatim>
            </Disclosure>
          )}
        </div>
      )}
    </Loaded>
  );
}

async function loadResult(threadId: string, hash: string): Promise<{ blocks: Block[]; structured?: string }> {
  const result = JSON.parse(await api.blob(threadId, hash)) as { content: JsonValue[]; structuredContent?: JsonValue };
  return { blocks: result.content.map(readBlock), structured: JSON.stringify(result.structuredContent, null, 2) };
}

function File({ file }: { file: FileBlock }): ReactNode {
  const [broken, setBroken] = useState(false);
  const { name, uri, mimeType, text, base64 } = file;
  const medium = base64 === undefined || broken ? undefined : mediumOf(mimeType);
  // Not a blob URL: opened in a tab of its own, that would have this page's origin.
  const source = `data:${mimeType};base64,${base64}`;
  const size = base64 === undefined ? undefined : formatBytes(Math.floor(base64.replaceAll("=", "").length * 0.75));
  return (
    <figure className="result-item">
      <figcaption>
        <FileText size={16} aria-hidden />
        <div>
          <strong>{name}</strong>
          <small>{[uri, mimeType, size, broken && "The browser cannot show it"].filter(Boolean).join(" · ")}</small>
        </div>
        <IconButton label={`Download ${name}`} icon={Download} onClick={() => download(file)} />
      </figcaption>
      {medium === "image" && <img src={source} alt={`${name}, from the tool`} onError={() => setBroken(true)} />}
      {medium === "audio" && <audio src={source} controls aria-label={name} onError={() => setBroken(true)} />}
      {text && <Verbatim>{text}</Verbatim>}
    </figure>
  );
}

function download({ name, text = "", base64 }: FileBlock): void {
  let content: BlobPart;
  try {
    content = base64 === undefined ? text : Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
  } catch {
    return toast(`${name} cannot be saved: the server did not send it as base64.`);
  }
  // Of a type that no browser displays, whatever the server called it.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_START_MS);
}

function Link({ link }: { link: Extract<Block, { kind: "link" }> }): ReactNode {
  const page = pageAt(link.uri);
  return (
    <figure className="result-item">
      <figcaption>
        <Link2 size={16} aria-hidden />
        <div>
          <strong>{link.name}</strong>
          <small>{page?.href ?? link.uri}</small>
          {link.description && <small>{link.description}</small>}
        </div>
        <CopyButton label={`Copy the address of ${link.name}`} getText={() => link.uri} />
        {page && (
          <a
            className="icon-button"
            href={page.href}
            target="_blank"
            rel="noopener noreferrer"
            aria-label={`Open ${link.name} on ${page.host}`}
            title={`Open on ${page.host}`}
          >
            <ExternalLink size={16} aria-hidden />
          </a>
        )}
      </figcaption>
    </figure>
  );
}
