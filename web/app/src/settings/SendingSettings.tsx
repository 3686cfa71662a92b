import type { ReactNode } from "react";
import { describeError } from "../api";
import { useConnections } from "../connections/connections";
import { changeSettings, useSession } from "../session/session";
import { Row, Section } from "../shell/Section";
import { Button } from "../ui/Button";
import { toast } from "../ui/toast";
import { useAction } from "../ui/useAction";

export function SendingSettings(): ReactNode {
  const { sendingSources } = useSession().settings;
  const servers = useConnections();
  // The whole list is sent, so a second revocation made from the old list would undo the first.
  const { busy, run } = useAction();

  function revoke(source: string): void {
    const patch = { sendingSources: sendingSources.filter((other) => other !== source) };
    run(() => changeSettings(patch).catch((error: unknown) => toast(describeError(error))));
  }

  return (
    <Section title="Apps that may send messages">
      {sendingSources.length === 0 && (
        <Row title="No apps yet" detail="An app can only draft a message, until you let its server’s apps send them." />
      )}
      {sendingSources.map((source) => {
        const name = servers.find((server) => server.id === source)?.name ?? source;
        return (
          <Row key={source} title={name} detail="Its apps send messages in your name, without asking.">
            <Button size="sm" aria-label={`Revoke sending for ${name}`} busy={busy} onClick={() => revoke(source)}>
              Revoke
            </Button>
          </Row>
        );
      })}
    </Section>
  );
}
