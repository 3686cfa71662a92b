import type { Invitation } from "@sidelight/client";
import type { ReactNode } from "react";
import { formatMoment } from "../format";
import { isLoopback } from "../loopback";
import { DialogDone } from "../ui/DialogDone";
import { Notice } from "../ui/Notice";
import { Snippet } from "../ui/Snippet";

export function linkTitle({ person }: Invitation): string {
  return `Sign-in link for ${person.name}`;
}

/** The inside of a dialog. */
export function InvitationLink({ invitation, onClose }: { invitation: Invitation; onClose: () => void }): ReactNode {
  const { url, expiresAt } = invitation;
  return (
    <>
      <p className="dialog-text">
        Send it privately, because whoever opens it is signed in as them. It works once, until{" "}
        <strong>{formatMoment(expiresAt)}</strong>, and will not be shown again.
      </p>
      <div className="invitation-link">
        <Snippet copyLabel="Copy link">{url}</Snippet>
      </div>
      {isLoopback(url) && (
        <Notice tone="warning">
          This address works only on this computer. To invite from elsewhere, set <code>public_url</code> in the
          configuration file and make a new link.
        </Notice>
      )}
      <DialogDone onClose={onClose} />
    </>
  );
}
