import type { ToolInfo } from "@sidelight/client";
import { AppWindow } from "lucide-react";
import { type ReactNode, useState } from "react";
import { openEntrypoint, useEntrypoints } from "../tools/entrypoints";
import { Spinner } from "../ui/Spinner";
import { toastOnFailure } from "../ui/toast";

/** The apps that servers offer to launch. Each opens in a new thread. */
export function AppList(): ReactNode {
  const apps = useEntrypoints("global");
  const [opening, setOpening] = useState<string>();
  if (apps.length === 0) return null;

  function open(tool: ToolInfo): void {
    setOpening(tool.name);
    toastOnFailure(openEntrypoint(undefined, tool).finally(() => setOpening(undefined)));
  }

  return (
    <section className="app-list" aria-label="Apps">
      <h2>Apps</h2>
      <ul>
        {apps.map((tool) => (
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
        ))}
      </ul>
    </section>
  );
}
