import type { ToolInfo } from "@sidelight/client";
import { AppWindow, Plus, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { formatCounted } from "../format";
import { AppIcon } from "../miniapps/AppIcon";
import { useApps } from "../miniapps/apps";
import { appPath, navigate, openAppId, useRoute } from "../router";
import { useIsAdmin } from "../session/session";
import { openEntrypoint, useEntrypoints } from "../tools/entrypoints";
import { Link } from "../ui/Link";
import { Spinner } from "../ui/Spinner";
import { toastOnFailure } from "../ui/toast";

/** The mini apps, then the apps that servers offer to launch. */
export function AppList(): ReactNode {
  const route = useRoute();
  const { value: list, problem } = useApps();
  const entrypoints = useEntrypoints("global");
  const isAdmin = useIsAdmin();
  const apps = list?.apps ?? [];

  let trouble: string | undefined;
  if (list?.problems.length) trouble = `${formatCounted(list.problems.length, "problem")} to look at`;
  else if (!list && problem !== undefined) trouble = "Could not be loaded";
  if (apps.length === 0 && entrypoints.length === 0 && trouble === undefined) return null;

  return (
    <section className="app-list" aria-label="Apps">
      <header>
        <h2>Apps</h2>
        {isAdmin && (
          <Link to="apps" className="icon-button" aria-label="Add an app" title="Add an app">
            <Plus size={14} aria-hidden />
          </Link>
        )}
      </header>
      <ul>
        {trouble !== undefined && (
          <li>
            <Link to="apps" className="sidebar-row app-trouble">
              <TriangleAlert size={16} aria-hidden />
              <span className="truncate">{trouble}</span>
            </Link>
          </li>
        )}
        {apps.map((app) => (
          <li key={app.id}>
            <Link
              to={appPath(app.id)}
              className="sidebar-row"
              aria-current={route.page === "app" && route.appId === app.id ? "page" : undefined}
              title={app.description || app.name}
            >
              <AppIcon app={app} />
              <span className="truncate">{app.name}</span>
            </Link>
          </li>
        ))}
        <Entrypoints tools={entrypoints} />
      </ul>
    </section>
  );
}

/** Each opens in a new thread. */
function Entrypoints({ tools }: { tools: ToolInfo[] }): ReactNode {
  const [opening, setOpening] = useState<string>();

  function open(tool: ToolInfo): void {
    // Or the thread would become that mini app's.
    if (openAppId() !== undefined) navigate("");
    setOpening(tool.name);
    toastOnFailure(openEntrypoint(undefined, tool).finally(() => setOpening(undefined)));
  }

  return tools.map((tool) => (
    <li key={tool.name}>
      <button
        type="button"
        className="sidebar-row"
        title={`${tool.title}, from ${tool.sourceName}`}
        onClick={(event) => event.detail < 2 && opening === undefined && open(tool)}
      >
        <AppWindow size={16} aria-hidden />
        <span className="truncate">{tool.title}</span>
        {opening === tool.name && <Spinner />}
      </button>
    </li>
  ));
}
