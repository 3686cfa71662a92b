import { mkdir, writeFile } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import type { RealAgent } from "./catalogue.ts";

function inlineTable(values: Record<string, string>): string {
  const pairs = Object.entries(values).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
  return `{ ${pairs.join(", ")} }`;
}

/** Gives an agent a home and a working folder inside `scratch`. `config` is the text of `sidelight.toml`. */
export async function setUp(
  agent: RealAgent,
  modelUrl: string,
  scratch: string,
): Promise<{ config: string; folder: string }> {
  const [home, folder] = [join(scratch, "home"), join(scratch, "work")];
  await Promise.all([mkdir(home), mkdir(folder)]);
  const { command, args, env, files = {}, options = {} } = agent.launch(modelUrl, folder);
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(home, path)), { recursive: true });
    await writeFile(join(home, path), text);
  }
  const PATH = [dirname(process.execPath), process.env.PATH].join(delimiter);
  const config = `default_agent = "real"
auto_title = false

[agents.real]
kind = "acp"
command = ${JSON.stringify(command)}
args = ${JSON.stringify(args)}
cwd = ${JSON.stringify(folder)}
env = ${inlineTable({ ...env, HOME: home, PATH })}
options = ${inlineTable(options)}
`;
  return { config, folder };
}
