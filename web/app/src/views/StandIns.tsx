/** What a card shows where its page would be. */

import { RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../ui/Button";
import { Spinner } from "../ui/Spinner";
import { Address } from "./Address";
import { webAddress } from "./links";

export function Progress({ label }: { label: string }): ReactNode {
  return (
    <div className="view-stand-in view-progress">
      <Spinner />
      {label}
    </div>
  );
}

interface FailureProps {
  heading?: string;
  cause?: string;
  /** Left out where trying again cannot help. */
  onRetry?: () => void;
}

export function Failure({ heading = "This view could not be shown", cause, onRetry }: FailureProps): ReactNode {
  return (
    <div className="view-stand-in" role="status">
      <strong>{heading}</strong>
      <p>{cause}</p>
      {onRetry && (
        <Button size="sm" icon={RotateCw} onClick={onRetry}>
          Try again
        </Button>
      )}
    </div>
  );
}

export function Closed({ onOpen }: { onOpen: () => void }): ReactNode {
  return (
    <div className="view-stand-in view-progress" role="status">
      The app closed itself.
      <Button size="sm" onClick={onOpen}>
        Open again
      </Button>
    </div>
  );
}

export function SiteGate({ url, onLoad }: { url: string; onLoad: () => void }): ReactNode {
  const address = webAddress(url);
  return (
    <div className="view-stand-in">
      {address ? <Address url={address} /> : <span className="view-address">{url}</span>}
      <p>The agent chose this address. Nothing is sent to it until you load it.</p>
      <Button size="sm" variant="primary" onClick={onLoad}>
        Load the site
      </Button>
    </div>
  );
}
