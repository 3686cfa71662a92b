import { type ReactNode, useState } from "react";
import { useSession } from "../session/session";
import { Segmented } from "../ui/Segmented";
import { Snippet } from "../ui/Snippet";

/** Where each program keeps its servers. `settings` is the platform's folder for applications' settings. */
const FILES: Record<string, (settings: string) => string> = {
  "Claude Code": () => "~/.claude.json",
  "Claude Desktop": (settings) => `${settings}/Claude/claude_desktop_config.json`,
  Cursor: () => "~/.cursor/mcp.json",
  "VS Code": (settings) => `${settings}/Code/User/mcp.json`,
  OpenCode: () => "~/.config/opencode/opencode.json",
};

const PROGRAMS = Object.keys(FILES).map((name) => ({ value: name, label: name }));

export function ImportGuide(): ReactNode {
  const { configFile = "sidelight.toml" } = useSession();
  const [program, setProgram] = useState("Claude Code");
  const path = FILES[program]?.(settingsFolderBeside(configFile));
  return (
    <div className="import-guide">
      <Segmented label="Where your servers are" choices={PROGRAMS} value={program} onChange={setProgram} />
      <p>
        Put this line at the top of <code>{configFile}</code>, making the file if need be. Then restart Sidelight.
      </p>
      <Snippet>{`mcp_config = ["${path}"]`}</Snippet>
      <p>
        If it has an <code>mcp_config</code> line already, add the path to that list instead. Sidelight never changes
        the files that it reads.
      </p>
    </div>
  );
}

/** The server may be another machine than the browser, and its file's path is the only sign of its platform. */
function settingsFolderBeside(configFile: string): string {
  if (configFile.includes("\\")) return "~/AppData/Roaming";
  return /^\/Users\/|\/Library\//.test(configFile) ? "~/Library/Application Support" : "~/.config";
}
