// Runs the benchmark that the command line names. They need Linux.

import { name } from "./lib/command.ts";

await import(`./${name}.ts`);
