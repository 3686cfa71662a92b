/** Real coding agents, each set up to reach nothing but the scripted model. */

import { existsSync } from "node:fs";
import { join } from "node:path";

interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
  /** Files for its home folder, by path. */
  files?: Record<string, string>;
  options?: Record<string, string>;
}

export interface RealAgent {
  name: string;
  launch(modelUrl: string, folder: string): Launch;
  /** What its model calls one of Sidelight's tools. */
  tool(name: string): { name: string; namespace?: string };
  shell: { name: string; arguments(command: string): object };
  /** One of its commands, with what it prints or else with words of the prompt that it gives the model. */
  command: { name: string; prints: RegExp } | { name: string; prompts: string };
}

function installed(set: "pinned" | "others", path: string): string {
  const found = join(import.meta.dirname, set, "node_modules", path);
  if (!existsSync(found)) throw new Error(`${found} is missing. scripts/test or scripts/agents installs it.`);
  return found;
}

function switchedOn(...names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, "1"]));
}

const GREETING = "Greet the person warmly";

const described = (command: string) => ({ command, description: "Write a file" });

const openCode: RealAgent = {
  name: "OpenCode",
  launch: (modelUrl) => ({
    // Only its Linux builds are pinned. Elsewhere it must be on PATH.
    command:
      process.platform === "linux" ? installed("pinned", `opencode-linux-${process.arch}/bin/opencode`) : "opencode",
    args: ["acp"],
    env: {
      ...switchedOn(
        "OPENCODE_DISABLE_AUTOUPDATE",
        "OPENCODE_DISABLE_CLAUDE_CODE",
        "OPENCODE_DISABLE_DEFAULT_PLUGINS",
        "OPENCODE_DISABLE_LSP_DOWNLOAD",
        "OPENCODE_DISABLE_MODELS_FETCH",
        "OPENCODE_PURE",
      ),
      // It starts to install packages as it launches.
      npm_config_offline: "true",
      npm_config_registry: `${modelUrl}/npm/`,
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        model: "scripted/scripted",
        small_model: "scripted/scripted",
        enabled_providers: ["scripted"],
        share: "disabled",
        autoupdate: false,
        permission: { "*": "ask" },
        command: { greet: { description: "Greets", template: GREETING } },
        provider: {
          scripted: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${modelUrl}/v1`, apiKey: "unused" },
            models: { scripted: { tool_call: true, limit: { context: 100_000, output: 4_000 } } },
          },
        },
      }),
    },
  }),
  tool: (name) => ({ name: `sidelight_${name}` }),
  shell: { name: "bash", arguments: described },
  command: { name: "greet", prompts: GREETING },
};

const claude: RealAgent = {
  name: "Claude",
  launch: (modelUrl) => ({
    command: installed("others", ".bin/claude-agent-acp"),
    args: [],
    env: {
      ...switchedOn(
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
        "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL",
        "DISABLE_AUTOUPDATER",
        "DISABLE_ERROR_REPORTING",
        "DISABLE_TELEMETRY",
        "NO_BROWSER",
      ),
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: "unused",
      // Otherwise the model must search for MCP tools before it can call them.
      ENABLE_TOOL_SEARCH: "false",
      // A request for a suggestion looks like a turn's, and would take its reply.
      CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: "false",
    },
    // It starts in `auto`, where a model answers in the person's place.
    options: { mode: "default" },
  }),
  tool: (name) => ({ name: `mcp__sidelight__${name}` }),
  shell: { name: "Bash", arguments: described },
  command: { name: "context", prints: /Context Usage/ },
};

const codex: RealAgent = {
  name: "Codex",
  launch: (modelUrl) => ({
    command: installed("others", ".bin/codex-acp"),
    args: [],
    env: { NO_BROWSER: "1", INITIAL_AGENT_MODE: "read-only" },
    files: {
      ".codex/config.toml": `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"

[features]
api_key_model_discovery = false
apps = false
daemon_auto_start = false
plugins = false
remote_plugin = false

[model_providers.scripted]
name = "scripted"
base_url = "${modelUrl}/v1"
wire_api = "responses"
`,
    },
  }),
  tool: (name) => ({ namespace: "mcp__sidelight", name: name.replaceAll("-", "_") }),
  shell: {
    name: "exec_command",
    arguments: (cmd) => ({ cmd, sandbox_permissions: "require_escalated", justification: "Write a file" }),
  },
  command: { name: "status", prints: /Model:.*scripted/ },
};

const gemini: RealAgent = {
  name: "Gemini CLI",
  launch: (modelUrl, folder) => ({
    command: installed("others", ".bin/gemini"),
    args: ["--acp", "--model", "gemini-2.5-flash"],
    env: {
      GEMINI_API_KEY: "unused",
      GOOGLE_GEMINI_BASE_URL: modelUrl,
      METADATA_SERVER_DETECTION: "none",
      NO_BROWSER: "1",
    },
    files: {
      ".gemini/settings.json": JSON.stringify({
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        tools: { useRipgrep: false },
        security: { auth: { selectedType: "gemini-api-key" } },
      }),
      ".gemini/trustedFolders.json": JSON.stringify({ [folder]: "TRUST_FOLDER" }),
    },
  }),
  tool: (name) => ({ name: `mcp_sidelight_${name}` }),
  shell: { name: "run_shell_command", arguments: described },
  command: { name: "about", prints: /Version: \d/ },
};

export const PINNED = [openCode];
export const OTHERS = [claude, codex, gemini];
