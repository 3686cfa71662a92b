import type { McpConnection, Switches, ToolInfo } from "@sidelight/client";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ServerTrouble } from "../connections/ServerTrouble";
import { StateBadge } from "../connections/StateBadge";
import { formatCounted } from "../format";
import { BUILT_IN_SOURCE, type ToolGroup } from "../tools/catalogue";
import { Button } from "../ui/Button";
import { type Choice, Segmented } from "../ui/Segmented";
import { Switch } from "../ui/Switch";
import { isOff } from "./switches";

const APP_CALLS: (Choice<string> & { stored: boolean | null })[] = [
  { value: "ask", label: "Ask", stored: null },
  { value: "allow", label: "Allow", stored: true },
  { value: "deny", label: "Deny", stored: false },
];

interface SourceSwitchesProps {
  group: ToolGroup;
  /** Undefined for a source that is not an MCP server. */
  server: McpConnection | undefined;
  /** The tools that a filter leaves. Undefined with no filter. */
  matches: ToolInfo[] | undefined;
  switches: Switches;
  onChange: (changes: Partial<Switches>) => void;
}

export function SourceSwitches({ group, server, matches, switches, onChange }: SourceSwitchesProps): ReactNode {
  const { source, name } = group;
  const [unfolded, setUnfolded] = useState(false);
  const open = unfolded || matches !== undefined;
  const on = !isOff(switches.sources, source);
  const tools = group.tools.filter((tool) => tool.forModel);
  const shown = matches ?? tools;
  const onCount = tools.filter((tool) => !isOff(switches.tools, tool.tool)).length;
  const appCalls = APP_CALLS.find(({ stored }) => stored === switches.appCalls[source])?.value ?? "ask";
  const hasApps = appCalls !== "ask" || (source !== BUILT_IN_SOURCE && group.tools.some((tool) => tool.hasApp));

  const switchTools = (which: ToolInfo[], to: boolean): void =>
    onChange({ tools: Object.fromEntries(which.map((tool) => [tool.tool, to ? null : false])) });

  function chooseAppCalls(chosen: string): void {
    onChange({ appCalls: { [source]: APP_CALLS.find(({ value }) => value === chosen)?.stored ?? null } });
  }

  let count = formatCounted(tools.length, "tool");
  if (onCount < tools.length) count = `${onCount} of ${count}`;

  return (
    <section className="source-switches" aria-label={name}>
      <div className="switch-row">
        <button type="button" className="source-fold" aria-expanded={open} onClick={() => setUnfolded(!unfolded)}>
          <ChevronRight className="disclosure-chevron" size={14} aria-hidden />
          <strong className="truncate">{name}</strong>{" "}
          {server && server.state !== "ready" ? <StateBadge server={server} /> : <small>{on ? count : "Off"}</small>}
        </button>
        <Switch label={name} on={on} onChange={(to) => onChange({ sources: { [source]: to ? null : false } })} />
      </div>
      {server && on && <ServerTrouble server={server} />}
      {open && (
        <div className="source-tools">
          {hasApps && !matches && (
            <div className="switch-row app-calls">
              <div className="switch-text">
                Calls from its apps
                <small>Whether an app on screen may use this server’s tools</small>
              </div>
              <Segmented label="Calls from its apps" choices={APP_CALLS} value={appCalls} onChange={chooseAppCalls} />
            </div>
          )}
          {shown.length > 2 && (
            <div className="switch-all">
              <small>{matches ? `${formatCounted(shown.length, "tool")} found` : "Single tools"}</small>
              <Button variant="ghost" size="sm" disabled={!on} onClick={() => switchTools(shown, true)}>
                All on
              </Button>
              <Button variant="ghost" size="sm" disabled={!on} onClick={() => switchTools(shown, false)}>
                All off
              </Button>
            </div>
          )}
          <ul>
            {shown.map((tool) => (
              <li key={tool.tool} className="switch-row">
                <div className="switch-text" title={tool.tool}>
                  <span className="truncate">{tool.title}</span>
                  <small className="truncate">{tool.description || tool.tool}</small>
                </div>
                <Switch
                  label={tool.title}
                  on={on && !isOff(switches.tools, tool.tool)}
                  disabled={!on}
                  onChange={(to) => switchTools([tool], to)}
                />
              </li>
            ))}
          </ul>
          {shown.length === 0 && <p className="field-hint">It offers the agent no tools now.</p>}
        </div>
      )}
    </section>
  );
}
