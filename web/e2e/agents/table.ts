import type { TestModule } from "vitest/node";
import type { Reporter } from "vitest/reporters";

/** Prints a Markdown table with a column for each agent and a row for each test. */
export default class Table implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]): void {
    const agents = modules.flatMap((module) => [...module.children.suites()]);
    const columns = agents.map((agent) => [...agent.children.tests()]);
    const rows = [
      ["", ...agents.map(({ name }) => name)],
      ["---", ...agents.map(() => "---")],
      ...(columns[0] ?? []).map(({ name }, row) => [name, ...columns.map((tests) => tests[row]?.result().state)]),
    ];
    console.log(rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n"));
  }
}
