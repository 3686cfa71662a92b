import type { AgentInfo, Command } from "@sidelight/client";
import { type KeyboardEvent, useState } from "react";
import { NEW_THREAD, setDraftText } from "../composer/draft";
import { isComposing } from "../ui/keys";
import { type Listbox, useListbox } from "../ui/useListbox";
import { carryOut } from "./carryOut";
import { findCommand, parseCommand, searchCommands } from "./commands";
import { type Commands, useCommands } from "./useCommands";

export interface CommandMenuState {
  shown: boolean;
  commands: Commands;
  matches: Command[];
  listbox: Listbox<Command>;
  /** The command that the draft names, and what follows the name. */
  named: { command: Command; args: string } | undefined;
  choose: (command: Command) => void;
  /** Prevents the default of a key that it uses. */
  onKeyDown: (event: KeyboardEvent) => void;
}

interface Composing {
  threadId: string | undefined;
  agent: AgentInfo | undefined;
  text: string;
  focused: boolean;
}

export function useCommandMenu({ threadId, agent, text, focused }: Composing): CommandMenuState {
  const [dismissedAt, setDismissedAt] = useState<string>();
  if (dismissedAt !== undefined && dismissedAt !== text) setDismissedAt(undefined);

  const typed = parseCommand(text);
  const open = focused && typed !== undefined && typed.args === undefined && dismissedAt !== text;
  const commands = useCommands({ threadId, agent, watching: typed !== undefined, open });
  const matches = open ? searchCommands(commands.all, typed.name) : [];
  const listbox = useListbox(matches, (command) => command.name, text);
  const command = typed && findCommand(commands.all, typed.name);
  // With a second slash and no match, it is a path.
  const shown = open && (matches.length > 0 || !typed.name.includes("/"));

  function complete({ name }: Command): void {
    setDraftText(threadId ?? NEW_THREAD, `/${name} `);
  }

  /** An agent's command waits to be sent: it may take arguments without saying so. */
  function choose(chosen: Command): void {
    if (chosen.prompt || (chosen.source === "builtIn" && !chosen.argumentHint)) void carryOut(chosen, "", threadId);
    else complete(chosen);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!shown || event.shiftKey || isComposing(event.nativeEvent) || listbox.move(event)) return;
    const { active } = listbox;
    if (event.key === "Escape") setDismissedAt(text);
    else if (event.target instanceof HTMLButtonElement) return;
    else if (active && event.key === "Tab") complete(active);
    // Enter after a name typed in full submits it, as it would with the menu closed.
    else if (active && event.key === "Enter" && active !== command) choose(active);
    else return;
    event.preventDefault();
  }

  const named = command && { command, args: typed.args ?? "" };
  return { shown, commands, matches, listbox, named, choose, onKeyDown };
}
