import type { Command } from "@sidelight/client";
import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../ui/Button";
import { Spinner } from "../ui/Spinner";
import { bySource } from "./commands";
import "./commands.css";
import type { CommandMenuState } from "./useCommandMenu";

interface CommandMenuProps {
  menu: CommandMenuState;
  agentName: string | undefined;
  /** Called before the element that has the focus goes away. */
  onRetry: () => void;
}

export function CommandMenu({ menu, agentName = "Agent", onRetry }: CommandMenuProps): ReactNode {
  const { commands, matches, listbox } = menu;
  const headings = { builtIn: "Sidelight", agent: agentName, prompt: "Prompts" };

  function retry(): void {
    onRetry();
    commands.retry();
  }

  return (
    // A press must leave the caret, and a phone's keyboard, where they are.
    <div className="command-menu" onMouseDown={(event) => event.preventDefault()}>
      {matches.length > 0 && (
        <div id={listbox.id} role="listbox" aria-label="Commands" aria-activedescendant={listbox.activeId} tabIndex={0}>
          {[...bySource(matches)].map(([source, group]) => (
            <div key={source} role="group" aria-label={headings[source]}>
              <div className="command-heading truncate" aria-hidden>
                {headings[source]}
              </div>
              {group.map((command) => (
                <div key={command.name} {...listbox.option(command)} onClick={() => menu.choose(command)}>
                  <CommandLine command={command} />
                </div>
              ))}
            </div>
          ))}
        </div>
      )}
      <div role="status">
        {commands.loading && (
          <p className="command-note">
            <Spinner /> Loading more commands…
          </p>
        )}
        {commands.problem !== undefined && (
          <div className="command-note">
            <TriangleAlert size={14} aria-hidden />
            <p className="command-problem" tabIndex={0}>
              Some commands are missing. {commands.problem}
            </p>
            <Button size="sm" onClick={retry}>
              Try again
            </Button>
          </div>
        )}
        {matches.length === 0 && !commands.loading && commands.problem === undefined && (
          <p className="command-note">No command matches. This will be sent as a message.</p>
        )}
      </div>
    </div>
  );
}

export function CommandLine({ command }: { command: Command }): ReactNode {
  return (
    <>
      <span className="command-usage truncate">
        <strong>/{command.name}</strong> {command.argumentHint}
      </span>{" "}
      <span className="command-description truncate" title={command.description}>
        {command.description}
      </span>
    </>
  );
}
