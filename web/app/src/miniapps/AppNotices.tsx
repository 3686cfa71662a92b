import type { MiniApp } from "@sidelight/client";
import { ExternalLink, Info, TriangleAlert, Unplug, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../ui/Button";
import { IconButton } from "../ui/IconButton";
import { Placeholder } from "../ui/Placeholder";
import { useStore } from "../ui/useStore";
import { DownloadNotice } from "../views/Notices";
import "../views/views.css";
import type { MiniAppHost } from "./bridge/MiniAppHost";
import type { Diagnosis } from "./diagnosis";

interface DiagnosisProps {
  app: MiniApp;
  diagnosis: Diagnosis;
  onDismiss: (code: string) => void;
}

/** Lies over the frame, which stays, so that an app that connects after all can take its place. */
export function Cover({ app, diagnosis, onRetry, onDismiss }: DiagnosisProps & { onRetry: () => void }): ReactNode {
  const actions = (
    <div className="mini-actions">
      {!app.sample && <OpenInTab app={app} className="button-primary button-md" />}
      <Button onClick={onRetry}>Try again</Button>
      <Button variant="ghost" onClick={() => onDismiss(diagnosis.code)}>
        Show it anyway
      </Button>
    </div>
  );
  return (
    <div className="mini-cover" role="alert">
      <Placeholder icon={Unplug} title={diagnosis.title} action={actions}>
        {diagnosis.message}
      </Placeholder>
    </div>
  );
}

export function DiagnosisNotice({ app, diagnosis, onDismiss }: DiagnosisProps): ReactNode {
  return (
    <div className="view-notice mini-notice" role="status">
      <Info size={16} aria-hidden />
      <span>
        <strong>{diagnosis.title}.</strong> {diagnosis.message}
      </span>
      <OpenInTab app={app} className="button-secondary button-sm" />
      <IconButton label="Dismiss" icon={X} onClick={() => onDismiss(diagnosis.code)} />
    </div>
  );
}

/** What the app itself has raised. */
export function GuestNotices({ name, host }: { name: string; host: MiniAppHost }): ReactNode {
  const { error, download } = useStore(host.state);
  return (
    <>
      {error !== undefined && (
        <div className="view-notice mini-notice" role="status">
          <TriangleAlert size={16} className="view-warning" aria-hidden />
          <span className="mini-error" role="group" aria-label="Error" tabIndex={0}>
            <strong>{name} has a problem.</strong> <bdi>{error}</bdi>
          </span>
          <IconButton label="Dismiss" icon={X} onClick={() => host.dismissError()} />
        </div>
      )}
      {download && (
        <DownloadNotice files={[download.file]} blocksAnother={false} settle={(save) => download.settle(save)} />
      )}
    </>
  );
}

export function OpenInTab({ app, className }: { app: MiniApp; className: string }): ReactNode {
  return (
    <a className={`button ${className}`} href={app.url} target="_blank" rel="noreferrer">
      <ExternalLink size={16} aria-hidden />
      Open in a tab
    </a>
  );
}
