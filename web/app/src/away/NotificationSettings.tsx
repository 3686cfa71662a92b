import type { PushSubscriptionInfo } from "@sidelight/client";
import { Bell } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "../api";
import { formatMoment } from "../format";
import { Row, Section } from "../shell/Section";
import { Button } from "../ui/Button";
import { Loaded } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { useSourceList } from "../ui/useSourceList";
import { useStore } from "../ui/useStore";
import { obstacle } from "./obstacle";
import { ownId, remove, subscriptions, turnOn } from "./push";
import "./settings.css";

export function NotificationSettings(): ReactNode {
  const load = useSourceList(subscriptions);
  const own = useStore(ownId);
  const blocked = useStore(obstacle);
  return (
    <Section
      title="Notifications"
      lead="Sent when something waits for you or a long turn ends, and only while you are not looking at Sidelight."
    >
      <Loaded load={load} what="notifications">
        {(list) => (
          <>
            {blocked !== undefined ? (
              <Row title="Not available on this device" detail={blocked} />
            ) : (
              !list.some(({ id }) => id === own) && <TurnOnRow />
            )}
            {list.map((subscription) => (
              <SubscriptionRow key={subscription.id} subscription={subscription} isOwn={subscription.id === own} />
            ))}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function TurnOnRow(): ReactNode {
  const { busy, problem, run } = useAction();
  return (
    <Row title="Off on this device" detail="They arrive even while Sidelight is closed.">
      <Button size="sm" icon={Bell} busy={busy} onClick={() => run(turnOn)}>
        Turn on
      </Button>
      <Problem>{problem}</Problem>
    </Row>
  );
}

function SubscriptionRow({ subscription, isOwn }: { subscription: PushSubscriptionInfo; isOwn: boolean }): ReactNode {
  const { id, name, createdAt } = subscription;
  const [testing, removing] = [useAction(), useAction()];
  const [sent, setSent] = useState(false);
  const title = (
    <>
      <bdi>{name}</bdi> {isOwn && <span className="badge">This device</span>}
    </>
  );

  async function test(): Promise<void> {
    setSent(false);
    await api.testPush(id);
    setSent(true);
  }

  return (
    <Row title={title} detail={`On since ${formatMoment(createdAt)}`}>
      <div className="subscription-actions">
        <Button size="sm" busy={testing.busy} aria-label={`Send a test to ${name}`} onClick={() => testing.run(test)}>
          Send a test
        </Button>
        <Button
          size="sm"
          busy={removing.busy}
          aria-label={`Turn off for ${name}`}
          onClick={() => removing.run(() => remove(id))}
        >
          Turn off
        </Button>
      </div>
      <Problem>{removing.problem ?? testing.problem}</Problem>
      {sent && (
        <div className="row-more">
          <Notice>Sent. If nothing appears, check that the system lets the browser notify you.</Notice>
        </div>
      )}
    </Row>
  );
}

function Problem({ children }: { children: string | undefined }): ReactNode {
  if (children === undefined) return null;
  return (
    <div className="row-more">
      <Notice tone="danger">{children}</Notice>
    </div>
  );
}
