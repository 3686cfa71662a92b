import type { Attachment } from "@sidelight/client";
import { Download, ImageOff } from "lucide-react";
import { lazy, type ReactNode, useState } from "react";
import { LazyOverlay } from "../ui/LazyOverlay";
import { fileUrl } from "./addresses";
import "./attachments.css";
import { FileFace } from "./FileFace";
import type { FilePartsProps } from "./FileParts";

const Lightbox = lazy(() => import("./Lightbox"));
const TextDialog = lazy(() => import("./TextDialog"));

export default function SentFiles({ threadId, files }: FilePartsProps): ReactNode {
  const [opened, setOpened] = useState<Attachment>();
  const images = files.filter(({ format }) => format === "image");
  const documents = files.filter(({ format }) => format !== "image");
  const close = (): void => setOpened(undefined);

  return (
    <div className="sent-files" data-anchor>
      {images.length > 0 && (
        <ul aria-label="Images">
          {images.map((file, index) => (
            <li key={index}>
              <Thumbnail url={fileUrl(threadId, file)} name={file.name} onOpen={() => setOpened(file)} />
            </li>
          ))}
        </ul>
      )}
      {documents.length > 0 && (
        <ul aria-label="Files">
          {documents.map((file, index) => (
            <Card key={index} threadId={threadId} file={file} onOpen={() => setOpened(file)} />
          ))}
        </ul>
      )}
      {opened && (
        <LazyOverlay onClose={close}>
          {threadId !== undefined && opened.textHash !== undefined ? (
            <TextDialog threadId={threadId} name={opened.name} textHash={opened.textHash} onClose={close} />
          ) : (
            <Lightbox
              images={images.map((file) => ({ name: file.name, url: fileUrl(threadId, file) }))}
              first={images.indexOf(opened)}
              onClose={close}
            />
          )}
        </LazyOverlay>
      )}
    </div>
  );
}

/** Its box has a fixed size, so nothing moves when the picture comes. */
function Thumbnail({ url, name, onOpen }: { url: string; name: string; onOpen: () => void }): ReactNode {
  const [brokenUrl, setBrokenUrl] = useState<string>();
  return (
    <button type="button" className="file-thumbnail" title={name} aria-haspopup="dialog" onClick={onOpen}>
      {brokenUrl === url ? (
        <>
          <ImageOff size={20} aria-hidden />
          <small className="truncate">{name}</small>
        </>
      ) : (
        <img src={url} alt={name} loading="lazy" decoding="async" onError={() => setBrokenUrl(url)} />
      )}
    </button>
  );
}

function Card({ threadId, file, onOpen }: { threadId?: string; file: Attachment; onOpen: () => void }): ReactNode {
  const face = <FileFace threadId={threadId} file={file} />;
  return (
    <li className="file-card">
      {threadId !== undefined && file.textHash !== undefined ? (
        <button type="button" className="file-face" aria-haspopup="dialog" onClick={onOpen}>
          {face}
        </button>
      ) : (
        <span className="file-face">{face}</span>
      )}
      <a
        className="icon-button"
        href={fileUrl(threadId, file)}
        download={file.name}
        title="Download"
        aria-label={`Download ${file.name}`}
      >
        <Download size={16} aria-hidden />
      </a>
    </li>
  );
}
