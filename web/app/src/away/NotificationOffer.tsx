import { Bell, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { recall, remember } from "../storage";
import { Button } from "../ui/Button";
import { IconButton } from "../ui/IconButton";
import { toastOnFailure } from "../ui/toast";
import { useStore } from "../ui/useStore";
import { obstacle } from "./obstacle";
import "./offer.css";
import { ownId, turnOn } from "./push";

const DECLINED_KEY = "pushDeclined";

/** One quiet line, only where it could work, and never again once it is dismissed. */
export default function NotificationOffer({ children }: { children: string }): ReactNode {
  const [declined, setDeclined] = useState(() => recall("localStorage", DECLINED_KEY) !== undefined);
  const [busy, setBusy] = useState(false);
  const isOn = useStore(ownId) !== undefined;
  const isBlocked = useStore(obstacle) !== undefined;
  if (declined || isOn || isBlocked) return null;

  function accept(): void {
    setBusy(true);
    toastOnFailure(turnOn().finally(() => setBusy(false)));
  }

  function decline(): void {
    remember("localStorage", DECLINED_KEY, "yes");
    setDeclined(true);
  }

  return (
    <div className="notification-offer" role="group" aria-label="Offer of notifications">
      <Bell size={16} aria-hidden />
      <p>{children}</p>
      <Button size="sm" busy={busy} onClick={accept}>
        Turn on
      </Button>
      <IconButton label="Do not offer this again" icon={X} onClick={decline} />
    </div>
  );
}
