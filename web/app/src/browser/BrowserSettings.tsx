import type { Device } from "@sidelight/client";
import { type ReactNode, useState } from "react";
import { api } from "../api";
import { formatMoment } from "../format";
import { useSession } from "../session/session";
import { Row, Section } from "../shell/Section";
import { Button } from "../ui/Button";
import ConfirmDialog from "../ui/ConfirmDialog";
import { Loaded } from "../ui/Loaded";
import { useSourceList } from "../ui/useSourceList";
import { devices } from "./devices";
import { describeState } from "./deviceStates";
import { InstallRow } from "./InstallRow";
import { PairingRow } from "./PairingRow";
import "./settings.css";
import { SECTION_ID } from "./settingsLink";

export function BrowserSettings(): ReactNode {
  const load = useSourceList(devices);
  const mayPair = useSession().abilities.browser;
  const [revoking, setRevoking] = useState<Device>();

  return (
    <Section
      id={SECTION_ID}
      title="Browsers"
      lead="With Sidelight’s extension, an agent can read and act in a browser where you are signed in, on the sites that you grant there."
    >
      <Loaded load={load} what="browsers">
        {(paired) => (
          <>
            {/* In the order of pairing, so that a change of state moves no button. */}
            {paired
              .toSorted((left, right) => left.pairedAt - right.pairedAt)
              .map((device) => (
                <DeviceRow key={device.id} device={device} onRevoke={() => setRevoking(device)} />
              ))}
            {mayPair ? (
              <>
                <InstallRow folded={paired.length > 0} />
                <PairingRow />
              </>
            ) : (
              <Row
                title="Not available to you"
                detail="Your groups do not include the browser tool. Ask an admin if you need it."
              />
            )}
          </>
        )}
      </Loaded>
      {revoking && (
        <ConfirmDialog
          title="Revoke this browser?"
          verb="Revoke"
          onConfirm={() => api.revokeDevice(revoking.id).then(devices.refresh)}
          onClose={() => setRevoking(undefined)}
        >
          <strong>
            <bdi>{revoking.name}</bdi>
          </strong>{" "}
          will be disconnected, and any task in it will stop. To use it again, pair it with a new code.
        </ConfirmDialog>
      )}
    </Section>
  );
}

function DeviceRow({ device, onRevoke }: { device: Device; onRevoke: () => void }): ReactNode {
  const { name, state, lastSeenAt, pairedAt } = device;
  const { label, tone, meaning } = describeState(state);
  const title = (
    <>
      <bdi className="device-name">{name}</bdi>{" "}
      <span className="badge" data-tone={tone}>
        {label}
      </span>
    </>
  );
  return (
    <Row
      title={title}
      detail={meaning}
      footnote={`Last seen ${formatMoment(lastSeenAt)} · First paired ${formatMoment(pairedAt)}`}
    >
      <Button size="sm" aria-label={`Revoke ${name}`} onClick={onRevoke}>
        Revoke
      </Button>
    </Row>
  );
}
