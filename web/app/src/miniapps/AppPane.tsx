import { type MiniApp, Store } from "@sidelight/client";
import { ExternalLink, MousePointerClick, RotateCw } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { PointAndAsk } from "../pointing/PointAndAsk";
import { useSession } from "../session/session";
import { PageHeader } from "../shell/PageHeader";
import { Button } from "../ui/Button";
import { IconButton } from "../ui/IconButton";
import { Loading } from "../ui/Placeholder";
import { useStore } from "../ui/useStore";
import { AppIcon } from "./AppIcon";
import { Cover, DiagnosisNotice, GuestNotices } from "./AppNotices";
import { NO_EVIDENCE } from "./diagnosis";
import { OpenApp } from "./OpenApp";
import { useDiagnoses } from "./useDiagnoses";

const unopened = new Store(NO_EVIDENCE);

export interface AppPaneProps {
  app: MiniApp;
  /** The thread that may see and operate the app. */
  threadId: string | undefined;
  /** Whose composer gets what is pointed at. */
  draftId: string;
  onOpenChat: (prompt?: string) => void;
  /** Floats over the app. */
  chatButton: ReactNode;
}

/** It keeps one frame for as long as it is mounted. Give it a new key for a new address. */
export function AppPane({ app, threadId, draftId, onOpenChat, chatButton }: AppPaneProps): ReactNode {
  const probeUrl = useSession().frameProbeUrl;
  const container = useRef<HTMLDivElement>(null);
  const [opened, setOpened] = useState<OpenApp>();
  const [wantsToPoint, setWantsToPoint] = useState(false);
  const evidence = useStore(opened?.evidence ?? unopened);

  const openChat = useEffectEvent(onOpenChat);
  const open = useEffectEvent((element: HTMLElement) => {
    const created = new OpenApp(app, element, { probeUrl, openChat });
    created.host.setThread(threadId);
    return created;
  });
  useEffect(() => {
    if (!container.current) return undefined;
    const created = open(container.current);
    setOpened(created);
    return () => created.close();
  }, []);

  useEffect(() => opened?.host.setThread(threadId), [opened, threadId]);

  const connected = evidence.phase === "ready";
  if (wantsToPoint && !connected) setWantsToPoint(false);

  const { diagnoses, dismiss, forgetDismissals } = useDiagnoses(app, evidence);
  const cover = diagnoses.find(({ covers }) => covers);

  function reload(): void {
    forgetDismissals();
    opened?.reload();
  }

  const actions = (
    <>
      <Button
        variant="ghost"
        size="sm"
        className="mini-point"
        icon={MousePointerClick}
        aria-label="Point and ask"
        aria-pressed={wantsToPoint}
        disabled={!connected}
        title={connected ? undefined : "This works once the app has connected"}
        onClick={() => setWantsToPoint(!wantsToPoint)}
      >
        <span>Point and ask</span>
      </Button>
      <IconButton label="Reload the app" icon={RotateCw} onClick={reload} />
      <a
        className="icon-button"
        href={app.url}
        target="_blank"
        rel="noreferrer"
        aria-label="Open the app in a tab"
        title="Open the app in a tab"
      >
        <ExternalLink size={16} aria-hidden />
      </a>
    </>
  );

  return (
    <>
      <PageHeader title={app.name} icon={<AppIcon app={app} />} actions={actions} />
      <div className="mini-stage" data-phase={evidence.phase}>
        {!evidence.loaded && evidence.phase === "connecting" && <Loading>{`Opening ${app.name}…`}</Loading>}
        <div className="mini-frame" ref={container} inert={cover !== undefined} />
        {opened && (
          <PointAndAsk
            pointable={opened.host.pointable}
            source={app.name}
            threadId={draftId}
            active={wantsToPoint}
            onActiveChange={setWantsToPoint}
            onAttached={() => onOpenChat()}
          />
        )}
        {cover && <Cover app={app} diagnosis={cover} onRetry={reload} onDismiss={dismiss} />}
        {!wantsToPoint && chatButton}
      </div>
      {!cover &&
        diagnoses.map((each) => <DiagnosisNotice key={each.code} app={app} diagnosis={each} onDismiss={dismiss} />)}
      {opened && <GuestNotices name={app.name} host={opened.host} />}
    </>
  );
}
