/** The lines under a view. */

import type { AppRef } from "@sidelight/client";
import { Ban, ChevronRight, Download, Info, Link, MessageSquareText, TriangleAlert, Unplug, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { draftMessage } from "../composer/draft";
import { formatBytes } from "../format";
import { changeSettings, useSession } from "../session/session";
import { isOff, switchesOf } from "../switches/switches";
import { BUILT_IN_SOURCE } from "../tools/catalogue";
import { Button } from "../ui/Button";
import { IconButton } from "../ui/IconButton";
import { toastOnFailure } from "../ui/toast";
import { useStore } from "../ui/useStore";
import { Address } from "./Address";
import type { ViewState } from "./ViewSurface";

interface ErrorNoticeProps {
  threadId: string;
  title: string;
  errors: string[];
  beforeDraft: () => void;
  /** Given for an app, which the model cannot fix. */
  onInspect?: () => void;
}

export function ErrorNotice({ threadId, title, errors, beforeDraft, onInspect }: ErrorNoticeProps): ReactNode {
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
          This {onInspect ? "app" : "view"} reported {count}
          <ChevronRight size={14} className="view-chevron" aria-hidden />
        </button>
        <Button size="sm" onClick={onInspect ?? askToFix}>
          {onInspect ? "Open the inspector" : "Ask to fix"}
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

export function DownloadNotice({ files, blocksAnother, settle }: NonNullable<ViewState["download"]>): ReactNode {
  return (
    <div className="view-notice view-link" role="status">
      <Download size={16} aria-hidden />
      <span className="view-address">
        {files.map(({ name, size }, index) => (
          <span key={index}>
            {index > 0 && ", "}
            <strong>{name}</strong> ({formatBytes(size)})
          </span>
        ))}
        {blocksAnother && <span className="notice-aside">Download or dismiss this first, then ask for the next.</span>}
      </span>
      <Button size="sm" variant="primary" onClick={() => settle(true)}>
        Download
      </Button>
      <IconButton label="Dismiss" icon={X} onClick={() => settle(false)} />
    </div>
  );
}

export function DraftNotice({ app, onClose }: { app: AppRef; onClose: () => void }): ReactNode {
  const { sendingSources } = useSession().settings;
  if (sendingSources.includes(app.source)) return null;
  const allow = (): void =>
    toastOnFailure(changeSettings({ sendingSources: [...sendingSources, app.source] }).then(onClose));
  return (
    <div className="view-notice" role="status">
      <MessageSquareText size={16} aria-hidden />
      <span>The app drafted a message for you to send.</span>
      <Button size="sm" title={`Lets every app of ${app.sourceName} send messages as you`} onClick={allow}>
        Always let it send
      </Button>
      <IconButton label="Dismiss" icon={X} onClick={onClose} />
    </div>
  );
}

export function CallsOffNotice({ threadId, app }: { threadId: string; app: AppRef }): ReactNode {
  const switches = switchesOf(threadId);
  if (!isOff(useStore(switches.state).value?.appCalls, app.source)) return null;
  return (
    <div className="view-notice" role="status">
      <Ban size={16} aria-hidden />
      <span>Apps may not call {app.sourceName} in this thread.</span>
      <Button size="sm" onClick={() => switches.change({ appCalls: { [app.source]: true } })}>
        Allow calls
      </Button>
    </div>
  );
}

/** The server puts this before the source of each app in an imported thread. */
const IMPORTED = "imported:";

export function OrphanNotice({ app }: { app: AppRef }): ReactNode {
  // A chart holds all of its data, so it misses nothing.
  if (app.source === IMPORTED + BUILT_IN_SOURCE) return null;
  const reason = app.source.startsWith(IMPORTED) ? "This was imported" : `${app.sourceName} is no longer connected`;
  return (
    <div className="view-notice">
      <Unplug size={16} aria-hidden />
      <span>{reason}. The app has its saved data, and can fetch nothing new.</span>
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
