import type { ReactNode } from "react";
import { CopyButton } from "../ui/CopyButton";
import { Snippet } from "../ui/Snippet";
import "./setup.css";

/** The programs that the server looks for. */
const KNOWN = [
  { name: "Claude Code", program: "claude-agent-acp", npm: "@agentclientprotocol/claude-agent-acp" },
  { name: "Codex", program: "codex-acp", npm: "@agentclientprotocol/codex-acp" },
  { name: "Gemini CLI", program: "gemini", npm: "@google/gemini-cli" },
  { name: "OpenCode", program: "opencode", npm: "opencode-ai" },
];

const CONFIGURATION = `[agents.mine]
kind = "acp"
command = "my-agent"
args = ["--acp"]
cwd = "/path/to/project"`;

/** How to add a coding agent. */
export function CodingAgents(): ReactNode {
  return (
    <div className="coding-agents">
      <p className="setup-text">
        When it starts, Sidelight finds these programs on its <code>PATH</code>, and uses the logins that they already
        have. Install one, then restart Sidelight.
      </p>
      <ul className="card">
        {KNOWN.map(({ name, program, npm }) => (
          <li key={program}>
            <span>
              <strong>{name}</strong> <code>{program}</code>
            </span>
            <code className="coding-install">npm install -g {npm}</code>
            <CopyButton label={`Copy the command that installs ${name}`} getText={() => `npm install -g ${npm}`} />
          </li>
        ))}
      </ul>
      <p className="setup-text">
        For any other agent that speaks the Agent Client Protocol, add this to the configuration file.
      </p>
      <Snippet>{CONFIGURATION}</Snippet>
    </div>
  );
}
