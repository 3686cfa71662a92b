import type { Device, Pairing } from "@sidelight/client";
import { CircleCheck, KeyRound } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { api } from "../api";
import { formatCountdown } from "../format";
import { Row } from "../shell/Section";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { Snippet } from "../ui/Snippet";
import { Spinner } from "../ui/Spinner";
import { useAction } from "../ui/useAction";
import { useNow } from "../ui/useNow";
import { devices } from "./devices";

export function PairingRow(): ReactNode {
  const [pairing, setPairing] = useState<Pairing>();
  const { busy, problem, run } = useAction();
  return (
    <Row title="Pair a browser" detail="Click Sidelight in Chrome’s toolbar, paste a one-time code and choose Pair.">
      <Button size="sm" icon={KeyRound} busy={busy} onClick={() => run(() => api.makePairingCode().then(setPairing))}>
        Make a pairing code
      </Button>
      {problem && (
        <div className="row-more">
          <Notice tone="danger">{problem}</Notice>
        </div>
      )}
      {pairing && <Offer key={pairing.code} pairing={pairing} />}
    </Row>
  );
}

function Offer({ pairing: { code, expiresAt } }: { pairing: Pairing }): ReactNode {
  const newcomer = useNewcomer();
  const seconds = Math.ceil((expiresAt - useNow(1_000)) / 1_000);
  const open = !newcomer && seconds > 0;
  return (
    <div className="row-more pairing">
      {open && <Snippet copyLabel="Copy the code">{code}</Snippet>}
      <div className="pairing-state">
        <p role="status" data-paired={newcomer !== undefined}>
          {newcomer ? (
            <>
              <CircleCheck size={14} aria-hidden />
              <span>
                Paired with <bdi>{newcomer.name}</bdi>.
              </span>
            </>
          ) : open ? (
            <>
              <Spinner />
              Waiting for the browser
            </>
          ) : (
            "The code has expired. Make a new one."
          )}
        </p>
        {open && <p role="timer">Expires in {formatCountdown(seconds)}</p>}
      </div>
    </div>
  );
}

/** A browser that has joined the list since the caller was mounted. */
function useNewcomer(): Device | undefined {
  const [newcomer, setNewcomer] = useState<Device>();
  useEffect(() => {
    let before = devices.get().value ?? [];
    return devices.subscribe(() => {
      const now = devices.get().value ?? [];
      const joined = now.find(({ id }) => !before.some((known) => known.id === id));
      before = now;
      if (joined) setNewcomer(joined);
    });
  }, []);
  return newcomer;
}
