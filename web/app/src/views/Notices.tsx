/** The lines under a view. */

import { ChevronRight, Info, Link, TriangleAlert, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { draftMessage } from "../composer/draft";
import { Button } from "../ui/Button";
import { IconButton } from "../ui/IconButton";
import { Address } from "./Address";

interface ErrorNoticeProps {
  threadId: string;
  title: string;
  errors: string[];
  beforeDraft: () => void;
}

export function ErrorNotice({ threadId, title, errors, beforeDraft }: ErrorNoticeProps): ReactNode {
  const [open, setOpen] = useState(false);
  const count = errors.length === 1 ? "an error" : `${errors.length} errors`;

  function askToFix(): void {
    beforeDraft();
    const report = errors.join("\n").replaceAll("```", "'''");
    draftMessage(threadId, `Please fix the view “${title}”. It reported ${count}:\n\n\`\`\`\n${report}\n\`\`\``);
  }

  return (
    <div className="view-errors">
      <div className="view-notice">
        <button type="button" className="view-disclosure" aria-expanded={open} onClick={() => setOpen(!open)}>
          <TriangleAlert size={16} className="view-warning" aria-hidden />
          This view reported {count}
          <ChevronRight size={14} className="view-chevron" aria-hidden />
        </button>
        <Button size="sm" onClick={askToFix}>
          Ask to fix
        </Button>
      </div>
      {open && (
        <ul tabIndex={0} aria-label="Errors">
          {errors.map((error) => (
            <li key={error}>{error}</li>
          ))}
        </ul>
      )}
    </div>
  );
}

/** Any click in a page could carry its data off in a link, so the person sees the address first. */
export function LinkNotice({ url, onClose }: { url: URL; onClose: () => void }): ReactNode {
  return (
    <div className="view-notice view-link" role="status">
      <Link size={16} aria-hidden />
      <Address url={url} />
      <a className="button button-primary button-sm" href={url.href} target="_blank" rel="noreferrer" onClick={onClose}>
        Open link
      </a>
      <IconButton label="Dismiss" icon={X} onClick={onClose} />
    </div>
  );
}

/** A site's refusal to be framed cannot be detected from outside. */
export function SiteNotice({ url }: { url: string }): ReactNode {
  return (
    <div className="view-notice">
      <Info size={16} aria-hidden />
      <span>
        Nothing there? Some sites refuse to be framed.{" "}
        <a href={url} target="_blank" rel="noreferrer">
          Open it in a tab
        </a>
      </span>
    </div>
  );
}
