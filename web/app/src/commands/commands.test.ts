import type { Command } from "@sidelight/client";
import { expect, it } from "vitest";
import { BUILT_INS, findCommand, parseCommand, searchCommands, withBuiltIns } from "./commands";

const agents = (name: string, description?: string): Command => ({ name, description, source: "agent" });
const names = (commands: Command[]): string[] => commands.map(({ name }) => name);

it("tells a name that is being typed from one with arguments", () => {
  expect(["/", "/re", "/re ", "/re  a\nb ", "/re\na", " /re", "re"].map(parseCommand)).toEqual([
    { name: "", args: undefined },
    { name: "re", args: undefined },
    { name: "re", args: "" },
    { name: "re", args: "a\nb" },
    { name: "re", args: "a" },
    undefined,
    undefined,
  ]);
});

it("lets a built-in command win in any case, with or without a list", () => {
  const commands = withBuiltIns([agents("New"), agents("Review"), { name: "future", source: "builtIn" }]);
  expect(commands).toEqual([...BUILT_INS, agents("Review")]);
  expect(findCommand(withBuiltIns(), "NEW")?.source).toBe("builtIn");
  expect(findCommand(commands, "review")?.name).toBe("Review");
});

it("puts a name typed in full first, and keeps each source together", () => {
  const commands = withBuiltIns([agents("prerun"), agents("ru"), agents("test", "Run the tests")]);
  expect(names(searchCommands(commands, "RU"))).toEqual(["ru", "prerun", "run"]);
  expect(names(searchCommands(commands, "run"))).toEqual(["run", "prerun", "test"]);
  expect(searchCommands(commands, "")).toEqual(commands);
  expect(searchCommands(commands, "etc/hosts")).toEqual([]);
});
