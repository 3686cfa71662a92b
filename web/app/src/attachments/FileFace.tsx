import type { Attachment } from "@sidelight/client";
import { FileText, ScanText } from "lucide-react";
import type { ReactNode } from "react";
import { fileUrl } from "./addresses";
import "./attachments.css";
import { describeFile, isScan, SCAN_NOTE } from "./words";

/** The inside of a stored file's card. */
export function FileFace({ threadId, file }: { threadId?: string; file: Attachment }): ReactNode {
  const Icon = isScan(file) ? ScanText : FileText;
  return (
    <>
      {file.format === "image" ? (
        <img className="file-icon" src={fileUrl(threadId, file)} alt="" />
      ) : (
        <span className="file-icon">
          <Icon size={18} aria-hidden />
        </span>
      )}
      <span className="file-words">
        <bdi className="truncate" title={file.name}>
          {file.name}
        </bdi>
        <small>{describeFile(file)}</small>
        {isScan(file) && <small className="file-warning">{SCAN_NOTE}</small>}
      </span>
    </>
  );
}
