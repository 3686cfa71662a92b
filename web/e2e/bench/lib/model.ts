import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

export interface Call {
  name: string;
  arguments: object;
}

/** Each request gets the next of `calls`. After those it gets text, by default one chunk. */
export interface Script {
  calls?: Call[];
  chunks?: number;
  perSecond?: number;
}

export interface Observed {
  /** From sending each call until the whole request with its result had arrived. */
  callMs: number[];
  /** The size of the last request. */
  promptBytes: number;
}

/** The benchmarks' model. It has a process of its own, so that its clock does not wait for the clients. */
export class BenchModel {
  private constructor(
    readonly url: string,
    private readonly child: ChildProcess,
  ) {}

  static async start(): Promise<BenchModel> {
    const child = fork(join(import.meta.dirname, "modelProcess.ts"));
    const [port] = (await once(child, "message")) as [number];
    return new BenchModel(`http://127.0.0.1:${port}`, child);
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  /** Plays the script for as long as the task runs. */
  async during(script: Script, task: () => Promise<unknown>): Promise<Observed> {
    await this.replaceScript(script);
    await task();
    return this.replaceScript({});
  }

  stop(): void {
    this.child.disconnect();
  }

  private async replaceScript(script: Script): Promise<Observed> {
    this.child.send(script);
    return ((await once(this.child, "message")) as [Observed])[0];
  }
}
