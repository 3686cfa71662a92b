import type { McpConnection, McpTool } from "@sidelight/client";
import { Ellipsis, Globe, LogOut, RotateCw, SquareTerminal, Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { api } from "../api";
import { formatCounted } from "../format";
import { useIsAdmin } from "../session/session";
import ConfirmDialog from "../ui/ConfirmDialog";
import { Disclosure } from "../ui/Disclosure";
import { FilterBox, matching, WORTH_FILTERING } from "../ui/FilterBox";
import { IconButton } from "../ui/IconButton";
import { Menu, type MenuItem } from "../ui/Menu";
import { toastOnFailure } from "../ui/toast";
import { connections, needsAttention } from "./connections";
import { ServerTrouble } from "./ServerTrouble";
import { StateBadge } from "./StateBadge";

export function ServerCard({ server }: { server: McpConnection }): ReactNode {
  const { name, file, tools, skippedTools, stderr } = server;
  const Icon = server.transport === "stdio" ? SquareTerminal : Globe;
  const facts = [server.address, server.server, server.revision && `MCP ${server.revision}`];
  const configured = useIsAdmin()
    ? `${server.state === "disabled" ? "Disabled in" : "From"} ${file}`
    : "Set up by an admin";
  const failed = needsAttention(server) && server.state !== "needsSignIn";

  return (
    <section className="card server" aria-label={name}>
      <div className="server-heading">
        <span
          className="server-icon"
          title={server.transport === "stdio" ? "A program on the host" : "A remote server"}
        >
          <Icon size={16} aria-hidden />
        </span>
        <div className="server-title">
          <div>
            <h3>{name}</h3> <StateBadge server={server} />
            {server.trusted && <span className="badge">Trusted</span>}
            {server.signedIn && <span className="badge">Signed in</span>}
          </div>
          <p>{facts.filter(Boolean).join(" · ")}</p>
          <p>{file === undefined ? "Added here" : configured}</p>
        </div>
        <ServerMenu server={server} />
      </div>
      <ServerTrouble server={server} />
      {failed && stderr.length > 0 && <Stderr lines={stderr} />}
      <div className="server-folds">
        {server.state === "ready" && tools.length === 0 && <p className="field-hint">It offers no tools.</p>}
        {tools.length > 0 && (
          <Disclosure summary={formatCounted(tools.length, "tool")}>
            <Tools tools={tools} />
          </Disclosure>
        )}
        {skippedTools.length > 0 && (
          <Disclosure className="server-skipped" summary={formatCounted(skippedTools.length, "skipped tool")}>
            <ul className="server-tools" tabIndex={0} aria-label="Skipped tools">
              {skippedTools.map((tool, index) => (
                <li key={index}>
                  <code>{tool.name}</code>
                  <p>{tool.reason}</p>
                </li>
              ))}
            </ul>
          </Disclosure>
        )}
        {!failed && server.transport === "stdio" && server.state !== "disabled" && (
          <Disclosure summary="Last lines of stderr">
            <LiveStderr lines={stderr} />
          </Disclosure>
        )}
      </div>
    </section>
  );
}

function ServerMenu({ server }: { server: McpConnection }): ReactNode {
  const { id, name } = server;
  const [removing, setRemoving] = useState(false);
  const act = (request: Promise<void>): void => toastOnFailure(request.then(connections.refresh));
  const items: MenuItem[] = [];
  if (server.state !== "disabled")
    items.push({ id: "restart", label: "Restart", icon: RotateCw, onSelect: () => act(api.restartConnection(id)) });
  if (server.signedIn)
    items.push({ id: "sign-out", label: "Sign out", icon: LogOut, onSelect: () => act(api.signOutOfConnection(id)) });
  if (server.file === undefined)
    items.push({ id: "remove", label: "Remove", icon: Trash2, danger: true, onSelect: () => setRemoving(true) });
  if (items.length === 0) return null;

  const label = `Options for ${name}`;
  return (
    <>
      <Menu
        label={label}
        align="end"
        items={items}
        trigger={(props) => <IconButton label={label} icon={Ellipsis} {...props} />}
      />
      {removing && (
        <ConfirmDialog
          title="Remove this server?"
          verb="Remove"
          onConfirm={() => api.removeConnection(id).then(connections.refresh)}
          onClose={() => setRemoving(false)}
        >
          <strong>{name}</strong> will be forgotten, with its headers and your sign-in. Old threads keep what it showed.
        </ConfirmDialog>
      )}
    </>
  );
}

function Tools({ tools }: { tools: McpTool[] }): ReactNode {
  const [query, setQuery] = useState("");
  const shown = matching(tools, query, (tool) => [tool.name, tool.title, tool.description]);
  return (
    <>
      {(tools.length >= WORTH_FILTERING || query) && (
        <FilterBox label="Filter tools" value={query} onChange={setQuery} />
      )}
      <ul className="server-tools" tabIndex={0} aria-label="Tools">
        {shown.map((tool) => (
          <li key={tool.name}>
            <div>
              {tool.title !== tool.name && <strong>{tool.title}</strong>} <code>{tool.name}</code>
              {tool.hasApp && <span className="badge">App</span>}
              {tool.readOnly && <span className="badge">Read-only</span>}
              {!tool.forModel && <span className="badge">For its apps only</span>}
            </div>
            <p className="server-description">{tool.description}</p>
          </li>
        ))}
        {shown.length === 0 && <li className="list-note">No tool mentions “{query.trim()}”.</li>}
      </ul>
    </>
  );
}

const STDERR_POLL_MS = 2_000;

/** The socket says nothing of a new line. */
function LiveStderr({ lines }: { lines: string[] }): ReactNode {
  useEffect(() => {
    void connections.refresh();
    const timer = setInterval(() => document.hidden || void connections.refresh(), STDERR_POLL_MS);
    return () => clearInterval(timer);
  }, []);
  return lines.length > 0 ? <Stderr lines={lines} /> : <p className="field-hint">It has written nothing there.</p>;
}

/** Scrolled to its end, where the cause of a failure usually is. */
function Stderr({ lines }: { lines: string[] }): ReactNode {
  const box = useRef<HTMLPreElement>(null);
  const text = lines.join("\n");
  useEffect(() => void box.current?.scrollTo({ top: box.current.scrollHeight }), [text]);
  return (
    <pre ref={box} className="verbatim" role="group" aria-label="Last lines of stderr" tabIndex={0}>
      {text}
    </pre>
  );
}
