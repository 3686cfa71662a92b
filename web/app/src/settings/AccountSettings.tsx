import type { Invitation } from "@sidelight/client";
import { LogOut } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "../api";
import { formatMoment } from "../format";
import { signOut, useSession } from "../session/session";
import { Row, Section } from "../shell/Section";
import { Button } from "../ui/Button";
import ConfirmDialog from "../ui/ConfirmDialog";
import { Dialog } from "../ui/Dialog";
import { DialogDone } from "../ui/DialogDone";
import { Link } from "../ui/Link";
import { Snippet } from "../ui/Snippet";
import { toastOnFailure } from "../ui/toast";

export function AccountSettings(): ReactNode {
  const { person, version } = useSession();
  const { name, email, role, groups, origin } = person;
  const identity = (
    <>
      <bdi>{name}</bdi> <span className="badge">{role === "admin" ? "Admin" : "Member"}</span>
    </>
  );
  return (
    <Section title="Account">
      {origin !== "owner" && (
        <Row
          title={identity}
          detail={email || "No email address"}
          footnote={groups.length > 0 ? `Groups: ${groups.join(", ")}` : "In no group"}
        />
      )}
      {role === "admin" && (
        <Row title="People and usage" detail="Invite people, and see what was used and run.">
          <Link to="admin" className="button button-secondary button-sm">
            Open admin area
          </Link>
        </Row>
      )}
      {origin === "invitation" && <OtherDevice />}
      <Row title="Signed in" detail={`Sidelight ${version} at ${location.host}`}>
        <SignOut asksFirst={origin === "invitation"} />
      </Row>
    </Section>
  );
}

function OtherDevice(): ReactNode {
  const [link, setLink] = useState<Invitation>();
  const close = (): void => setLink(undefined);
  return (
    <Row title="Another device" detail="A link signs you in there too.">
      <Button size="sm" onClick={() => toastOnFailure(api.makeOwnLink().then(setLink))}>
        Make a link
      </Button>
      {link && (
        <Dialog title="Sign in on another device" guarded onClose={close}>
          <p className="dialog-text">
            It works once, until {formatMoment(link.expiresAt)}. Whoever opens it is signed in as you.
          </p>
          <Snippet copyLabel="Copy link">{link.url}</Snippet>
          <DialogDone onClose={close} />
        </Dialog>
      )}
    </Row>
  );
}

/** Someone who was invited has no password to come back with. */
function SignOut({ asksFirst }: { asksFirst: boolean }): ReactNode {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button size="sm" icon={LogOut} onClick={() => (asksFirst ? setAsking(true) : toastOnFailure(signOut()))}>
        Sign out
      </Button>
      {asking && (
        <ConfirmDialog title="Sign out?" verb="Sign out" onConfirm={signOut} onClose={() => setAsking(false)}>
          To come back you will need a new link, from an admin or from a device where you are still signed in.
        </ConfirmDialog>
      )}
    </>
  );
}
