import type { MiniApp, MiniAppList } from "@sidelight/client";
import { AppWindow, ShieldOff, TriangleAlert, Unplug } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { navigate } from "../router";
import { PageHeader } from "../shell/PageHeader";
import { useIsAdmin } from "../session/session";
import { Button } from "../ui/Button";
import { Loading, Placeholder } from "../ui/Placeholder";
import { useAction } from "../ui/useAction";
import { admissionOf, reloadFor } from "./admission";
import { AppIcon } from "./AppIcon";
import { OpenInTab } from "./AppNotices";
import { AppPane, type AppPaneProps } from "./AppPane";
import { apps, findApp, useApps } from "./apps";

/** The app, or why it is not there. */
export function AppSide({ appId, ...pane }: { appId: string } & Omit<AppPaneProps, "app">): ReactNode {
  const { value: list, problem } = useApps();
  const app = findApp(list, appId);

  // The old frame must not be handed what is meant for a new address, such as its tokens.
  if (app && app.unavailable === undefined && admissionOf(app.origin) === "admitted")
    return <AppPane key={`${app.origin} ${app.url} ${app.auth}`} app={app} {...pane} />;

  let reason: ReactNode = <Loading>Loading the app…</Loading>;
  if (app) reason = app.unavailable === undefined ? <Unadmitted app={app} /> : <Unserved app={app} />;
  else if (problem !== undefined) reason = <ListFailed problem={problem} />;
  else if (list) reason = <Unlisted appId={appId} list={list} hasThread={pane.threadId !== undefined} />;
  return (
    <>
      <PageHeader title={app?.name ?? appId} icon={<AppIcon app={app} />} />
      <div className="mini-stage">
        {reason}
        {pane.chatButton}
      </div>
    </>
  );
}

function Unadmitted({ app }: { app: MiniApp }): ReactNode {
  const needsReload = admissionOf(app.origin) === "needsReload";
  useEffect(() => {
    if (needsReload) reloadFor(app.origin);
  }, [needsReload, app.origin]);

  if (needsReload) return <Loading>{`Opening ${app.name}…`}</Loading>;
  const actions = (
    <div className="mini-actions">
      <OpenInTab app={app} className="button-primary button-md" />
      <Button onClick={() => reloadFor(app.origin)}>Reload the page</Button>
    </div>
  );
  return (
    <Placeholder icon={ShieldOff} title={`This page may not frame ${app.name}`} action={actions}>
      The page is older than the app’s entry, even after a reload. A proxy may be keeping a copy of it.
    </Placeholder>
  );
}

function Unserved({ app }: { app: MiniApp }): ReactNode {
  return (
    <Placeholder icon={Unplug} title={`${app.name} cannot be served here`}>
      {app.unavailable}
    </Placeholder>
  );
}

function ListFailed({ problem }: { problem: string }): ReactNode {
  const { busy, run } = useAction();
  const retry = (
    <Button busy={busy} onClick={() => run(apps.refresh)}>
      Try again
    </Button>
  );
  return (
    <Placeholder icon={Unplug} title="The apps could not be loaded" action={retry}>
      {problem}
    </Placeholder>
  );
}

function Unlisted({ appId, list, hasThread }: { appId: string; list: MiniAppList; hasThread: boolean }): ReactNode {
  const isAdmin = useIsAdmin();
  const refusal = list.problems.find(({ id }) => id === appId);
  const unreadable = list.problems.find(({ id }) => id === undefined);
  const action = <Button onClick={() => navigate("apps")}>See all apps</Button>;
  const cause = refusal ?? unreadable;
  if (cause) {
    const title = refusal ? "This app’s entry was refused" : "The configuration could not be read";
    return (
      <Placeholder icon={TriangleAlert} title={title} action={action}>
        Mend the configuration file, and this page will follow. <code>{cause.message}</code>
      </Placeholder>
    );
  }
  if (!isAdmin) {
    return (
      <Placeholder icon={AppWindow} title="This app is not available to you" action={action}>
        It was removed, or your groups do not have it. Ask an admin if you need it.
      </Placeholder>
    );
  }
  return (
    <Placeholder icon={AppWindow} title="This app is not configured" action={action}>
      {hasThread
        ? "It was removed. You can carry on the thread without it."
        : "It was removed, or the address is wrong."}
    </Placeholder>
  );
}
