// The tools of three MCP servers, since one may list only 2,000. Calls are timed at the model, and go through
// `call_tool` at every size, because a prompt lists only the smallest set.

import { serversReady } from "../../support/apps.ts";
import { McpServers } from "../../support/mcp.ts";
import { timeModelCalls } from "../lib/calls.ts";
import { Corpus, wordOfRank } from "../lib/corpus.ts";
import { type Figures, median, repeat } from "../lib/figures.ts";
import { Installation } from "../lib/installation.ts";
import type { Call } from "../lib/model.ts";
import { Person } from "../lib/person.ts";
import { Tab } from "../lib/tab.ts";
import { type Dimension, memoryOf, RUNS } from "./dimension.ts";

const SERVERS = ["lab", "shop", "depot"];

function toolName(index: number): string {
  return `get_${wordOfRank(100 + index)}`;
}

function tools(corpus: Corpus, from: number, length: number): object[] {
  const parameter = (): object => ({ type: "string", description: corpus.phrase(10) });
  return Array.from({ length }, (_, index) => ({
    name: toolName(from + index),
    description: corpus.paragraph(),
    inputSchema: { type: "object", properties: { text: parameter(), owner: parameter(), since: parameter() } },
  }));
}

async function measure(installation: Installation): Promise<Figures> {
  const { model } = installation;
  const person = await Person.invite(installation.server(), "Member");
  await serversReady({ server: person });
  const tab = await Tab.open(person, await person.newThread());
  const firstTokens = await repeat(RUNS, () => tab.firstTokenMs());
  tab.close();

  const callMs = async (call: (run: number) => Call, wanted: string): Promise<number> => {
    const calls = Array.from({ length: RUNS }, (_, run) => call(run));
    return median(await timeModelCalls(model, person, calls, wanted));
  };
  const call = (): Call => ({
    name: "call_tool",
    arguments: { name: `lab_${toolName(0)}`, arguments: { text: "Hello" } },
  });
  const search = (run: number): Call => ({
    name: "find_tools",
    arguments: { query: `get ${wordOfRank(100 + run)} ${wordOfRank(1 + run)}` },
  });
  return {
    "first token, ms": median(firstTokens),
    "a call, ms": await callMs(call, "Hello"),
    "find_tools, ms": await callMs(search, "_get_"),
    ...memoryOf(installation.server()),
  };
}

export const toolCount: Dimension = {
  unit: "Tools",
  sizes: [30, 300, 3_000],
  async measure(store, size) {
    const mcp = new McpServers();
    const [corpus, each] = [new Corpus(), size / SERVERS.length];
    const tables = SERVERS.map((id, index) => mcp.table(id, [], { tools: tools(corpus, index * each, each) }));
    const config = `${tables.join("")}[policy]\nallow = ["lab.*"]\n`;
    try {
      return await Installation.with({ store, config }, measure);
    } finally {
      await mcp.stop();
    }
  },
};
