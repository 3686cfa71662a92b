import { CircleAlert, FileText, RotateCw, ScanText, X } from "lucide-react";
import { type ReactNode, useCallback, useEffect } from "react";
import { draftOf, focusComposerOf } from "../composer/draft";
import { IconButton } from "../ui/IconButton";
import { Spinner } from "../ui/Spinner";
import { uploadUrl } from "./addresses";
import "./attachments.css";
import { type DraftFile, isUploading, trayOf } from "./tray";
import { checkStillThere, discard } from "./upload";
import { describeFile, isScan, SCAN_NOTE } from "./words";

export interface FileChipsProps {
  threadId: string;
  files: DraftFile[];
}

export default function FileChips({ threadId, files }: FileChipsProps): ReactNode {
  function remove(removed: DraftFile): void {
    // First, so that a send which waits for this file is called off.
    draftOf(threadId).update(({ text, quotes }) => ({ text, quotes }));
    trayOf(threadId).update((all) => all.filter(({ key }) => key !== removed.key));
    discard(removed);
    focusComposerOf(threadId);
  }

  return (
    <ul className="draft-files" aria-label="Attachments">
      {files.map((file) => (
        <Chip key={file.key} file={file} onRemove={() => remove(file)} />
      ))}
    </ul>
  );
}

function Chip({ file, onRemove }: { file: DraftFile; onRemove: () => void }): ReactNode {
  const { key, name, attachment, problem, progress, retry } = file;
  const earlierUpload = progress === undefined ? attachment?.id : undefined;
  const percent = Math.floor((progress ?? 0) * 100);

  useEffect(() => {
    if (earlierUpload !== undefined) void checkStillThere(key, earlierUpload);
  }, [key, earlierUpload]);

  return (
    <li className="file-card" data-refused={problem !== undefined}>
      <span className="file-face">
        <Face file={file} />
        <span className="file-words">
          <bdi className="truncate" title={name}>
            {name}
          </bdi>
          {problem !== undefined && <small role="alert">{problem}</small>}
          {attachment && <small>{describeFile(attachment)}</small>}
          {attachment && isScan(attachment) && <small className="file-warning">{SCAN_NOTE}</small>}
          {isUploading(file) && <small>{progress === undefined || percent === 100 ? "Reading…" : `${percent}%`}</small>}
        </span>
      </span>
      {retry && <IconButton label={`Try ${name} again`} icon={RotateCw} onClick={retry} />}
      <IconButton label={`Remove ${name}`} icon={X} onClick={onRemove} />
      {isUploading(file) && (
        <span
          className="file-progress"
          role="progressbar"
          aria-label={`Uploading ${name}`}
          aria-valuenow={percent}
          style={{ scale: `${percent}% 1` }}
        />
      )}
    </li>
  );
}

function Face({ file }: { file: DraftFile }): ReactNode {
  const { attachment, preview, problem } = file;
  if (problem === undefined && preview) return <Preview blob={preview} />;
  if (attachment?.format === "image") return <img className="file-icon" src={uploadUrl(attachment.id)} alt="" />;
  const Icon = !attachment ? CircleAlert : isScan(attachment) ? ScanText : FileText;
  return <span className="file-icon">{isUploading(file) ? <Spinner /> : <Icon size={18} aria-hidden />}</span>;
}

function Preview({ blob }: { blob: Blob }): ReactNode {
  const show = useCallback(
    (image: HTMLImageElement) => {
      const url = URL.createObjectURL(blob);
      image.setAttribute("src", url);
      return () => URL.revokeObjectURL(url);
    },
    [blob],
  );
  return <img ref={show} className="file-icon" alt="" decoding="async" />;
}
