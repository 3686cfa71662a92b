// The command line of every benchmark. Importing this ends the process if the line is wrong.

import { resolve } from "node:path";
import { parseArgs } from "node:util";

const STORE = "[--store sqlite|postgres]";

const BENCHMARKS: Record<string, { takes: string; measures: string }> = {
  chats: { takes: `[CHATS...] ${STORE} [--instances 1|2]`, measures: "Chats that stream at once" },
  idle: { takes: `[SOCKETS] ${STORE}`, measures: "The memory and CPU of idle sockets" },
  gateway: { takes: `[CALLS] ${STORE}`, measures: "The cost of a tool call" },
  paint: { takes: "[RUNS]", measures: "From a tool's result to its paint in an app" },
  scaling: { takes: `[length|threads|tools...] ${STORE}`, measures: "Longer threads, more threads, more tools" },
  page: { takes: "", measures: "The first page, large charts and 200 apps" },
  everyday: { takes: "[MESSAGES]", measures: "Search, and opening long threads" },
  stream: { takes: "[--trace FILE]", measures: "The page's main thread during an answer" },
  app: { takes: "[CALLS]", measures: "Calls of a mini app's tool" },
  browser: { takes: "MANUALS", measures: "The extension; scripts/bench-browser runs it" },
};

export type Store = "sqlite" | "postgres";

export function refuse(problem: string): never {
  const lines = Object.entries(BENCHMARKS).map(
    ([name, { takes, measures }]) => `  ${`${name} ${takes}`.padEnd(62)}${measures}`,
  );
  console.error(`${problem}

Usage: npm run --prefix web bench -- NAME [ARGS] [--debug | --binary FILE]

${lines.join("\n")}

Each runs target/release/sidelight, or with --debug target/debug/sidelight.`);
  process.exit(2);
}

function parse() {
  const text = { type: "string" } as const;
  const options = { debug: { type: "boolean" }, binary: text, store: text, instances: text, trace: text } as const;
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return refuse((error as Error).message);
  }
}

export function oneOf<Choice extends string>(what: string, given: string, choices: Choice[]): Choice {
  return (
    choices.find((choice) => choice === given) ?? refuse(`${what} is one of ${choices.join(", ")}, not "${given}".`)
  );
}

/** npm runs a script in its package's folder, but a path is meant from where it was typed. */
export function typedPath(path: string): string {
  return resolve(process.env.INIT_CWD ?? "", path);
}

const { values, positionals } = parse();
export const [name = "", ...words] = positionals;
export const flags = values;

const benchmark = Object.hasOwn(BENCHMARKS, name) ? BENCHMARKS[name] : undefined;
if (!benchmark) refuse(name ? `There is no benchmark "${name}".` : "Name a benchmark.");
for (const flag of Object.keys(flags)) {
  if (!`${benchmark.takes} --debug --binary`.includes(`--${flag}`)) refuse(`${name} does not take --${flag}.`);
}
if (words.length > 1 && !benchmark.takes.includes("...")) refuse(`${name} does not take "${words[1]}".`);

/** As `Server` takes it. */
export const program = flags.binary ? typedPath(flags.binary) : flags.debug ? "sidelight" : "../release/sidelight";

export const chosenStore: Store | undefined =
  flags.store === undefined ? undefined : oneOf<Store>("--store", flags.store, ["sqlite", "postgres"]);

/** The arguments as whole numbers, or else the usual ones. */
export function counts(...usual: [number, ...number[]]): [number, ...number[]] {
  const [first, ...rest] = words.map((word) =>
    /^[1-9]\d*$/.test(word) ? Number(word) : refuse(`"${word}" is not a whole number above 0.`),
  );
  return first === undefined ? usual : [first, ...rest];
}
