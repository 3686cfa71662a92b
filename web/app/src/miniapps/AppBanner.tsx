import type { ReactNode } from "react";
import { appPath } from "../router";
import { Link } from "../ui/Link";
import { AppIcon } from "./AppIcon";
import { findApp, useApps } from "./apps";

/** Over a thread that is shown without its app. */
export function AppBanner({ appId, threadId }: { appId: string; threadId: string }): ReactNode {
  const { value: list, problem } = useApps();
  if (!list && problem === undefined) return null;
  const app = findApp(list, appId);
  const name = <strong>{app?.name ?? appId}</strong>;
  return (
    <aside className="app-banner column" aria-label="This thread’s app">
      <div>
        <AppIcon app={app} />
        {list && !app ? (
          <p>This thread’s app, {name}, is no longer configured. You can carry on without it.</p>
        ) : (
          <>
            <p>This thread works with {name}.</p>
            <Link to={appPath(appId, threadId)} className="button button-secondary button-sm">
              Open beside the app
            </Link>
          </>
        )}
      </div>
    </aside>
  );
}
