import type { Command } from "@sidelight/client";

/** Known without the server, so that they work before its list has come, and when it cannot. */
export const BUILT_INS = [
  { name: "new", description: "Start a new thread", source: "builtIn" },
  { name: "rename", argumentHint: "[title]", description: "Rename this thread", source: "builtIn" },
  { name: "stop", description: "Stop the agent", source: "builtIn" },
  { name: "tools", description: "Choose this thread’s tools", source: "builtIn" },
  { name: "run", description: "Run a tool by hand", source: "builtIn" },
  { name: "settings", description: "Open the settings", source: "builtIn" },
] as const satisfies Command[];

export type BuiltInName = (typeof BUILT_INS)[number]["name"];

/** A draft that has the shape of a command, whether or not there is one of that name. */
export interface Typed {
  name: string;
  /** Undefined while the name is still being typed. */
  args: string | undefined;
}

export function parseCommand(text: string): Typed | undefined {
  const match = /^\/(\S*)(\s)?/.exec(text);
  if (!match) return undefined;
  return { name: match[1] ?? "", args: match[2] && text.slice(match[0].length).trim() };
}

/** A built-in command hides any other of its name. One that only a newer client can carry out is left out. */
export function withBuiltIns(listed: Command[] = []): Command[] {
  const others = listed.filter((command) => command.source !== "builtIn" && !findCommand(BUILT_INS, command.name));
  return [...BUILT_INS, ...others];
}

export function findCommand(commands: readonly Command[], name: string): Command | undefined {
  const wanted = name.toLowerCase();
  return commands.find((command) => command.name.toLowerCase() === wanted);
}

/** The best match comes first, and those of one source stay together. */
export function searchCommands(commands: Command[], query: string): Command[] {
  const wanted = query.toLowerCase();
  const ranked = commands
    .map((command) => ({ command, rank: rankOf(command, wanted) }))
    .filter(({ rank }) => rank >= 0)
    .sort((left, right) => left.rank - right.rank)
    .map(({ command }) => command);
  return [...bySource(ranked).values()].flat();
}

export function bySource(commands: Command[]): Map<Command["source"], Command[]> {
  const groups = new Map<Command["source"], Command[]>();
  for (const command of commands) if (!groups.get(command.source)?.push(command)) groups.set(command.source, [command]);
  return groups;
}

/** A letter or two is in every description. */
const SHORTEST_DESCRIPTION_QUERY = 3;

/** Lower is better, and -1 is no match. */
function rankOf(command: Command, query: string): number {
  const name = command.name.toLowerCase();
  const described = query.length >= SHORTEST_DESCRIPTION_QUERY && command.description?.toLowerCase().includes(query);
  return [name === query, name.startsWith(query), name.includes(query), described].indexOf(true);
}
