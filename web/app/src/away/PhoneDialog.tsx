import { type ReactNode, useMemo } from "react";
import { encode } from "uqr";
import { formatCountdown } from "../format";
import { isLoopback } from "../loopback";
import { useIsAdmin } from "../session/session";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { DialogDone } from "../ui/DialogDone";
import { Notice } from "../ui/Notice";
import { Snippet } from "../ui/Snippet";
import { useAction } from "../ui/useAction";
import { useNow } from "../ui/useNow";
import type { PhoneLink } from "./phoneLink";
import "./settings.css";

interface PhoneDialogProps {
  link: PhoneLink;
  onRenew: () => Promise<void>;
  onClose: () => void;
}

export function PhoneDialog({ link: { url, expiresAt }, onRenew, onClose }: PhoneDialogProps): ReactNode {
  const now = useNow(1_000);
  const seconds = expiresAt === undefined ? undefined : Math.floor((expiresAt - now) / 1_000);
  const { busy, problem, run } = useAction();
  return (
    <Dialog title="Sign in a phone" guarded onClose={onClose}>
      <p className="dialog-text">
        {seconds === undefined
          ? "Scan this with the phone’s camera, then sign in with your work account."
          : "Scan this with the phone’s camera. It works once, and whoever opens it is signed in as you."}
      </p>
      <div className="phone-link">
        <AddressWarning url={url} />
        {seconds !== undefined && seconds <= 0 ? (
          <div className="qr-code qr-expired">
            <p role="status">This code has expired.</p>
            <Button size="sm" busy={busy} onClick={() => run(onRenew)}>
              Make a new one
            </Button>
          </div>
        ) : (
          <>
            <QrCode text={url} />
            {seconds !== undefined && <p role="timer">Expires in {formatCountdown(seconds)}</p>}
            <Snippet copyLabel="Copy link">{url}</Snippet>
          </>
        )}
        {problem && <Notice tone="danger">{problem}</Notice>}
      </div>
      <DialogDone onClose={onClose} />
    </Dialog>
  );
}

function AddressWarning({ url }: { url: string }): ReactNode {
  const isAdmin = useIsAdmin();
  const { host, protocol } = new URL(url);
  if (isLoopback(url)) {
    return (
      <Notice tone="warning">
        <strong>A phone cannot reach {host}.</strong> That address works only on this computer.{" "}
        {isAdmin ? "Put" : "Ask an admin to put"} Sidelight behind an https proxy or tunnel, set <code>public_url</code>{" "}
        to its address in <code>sidelight.toml</code>, and restart.
      </Notice>
    );
  }
  if (protocol === "https:") return null;
  return (
    <Notice tone="warning">
      This address is not https. The phone can chat, but it cannot get notifications, and others on the network can read
      along.
    </Notice>
  );
}

/** Dark on light in both themes, with the margin that the standard asks for: not every camera reads anything else. */
function QrCode({ text }: { text: string }): ReactNode {
  const { size, data } = useMemo(() => encode(text, { ecc: "M", border: 4 }), [text]);
  const modules = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : ""))).join("");
  return (
    <svg
      className="qr-code"
      role="img"
      aria-label="QR code"
      viewBox={`0 0 ${size} ${size}`}
      shapeRendering="crispEdges"
    >
      <rect width={size} height={size} fill="#fff" />
      <path d={modules} fill="#000" />
    </svg>
  );
}
