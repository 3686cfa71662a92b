/** What a worker's script answers to each request. */
export type Reply<Answer> = { answer: Answer } | { problem: string };

/** Work done in a worker, one request at a time. One that takes too long is stopped with its worker. */
export class Background<Request, Answer> {
  readonly #start: () => Worker;
  readonly #limitMs: number;
  #worker: Worker | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(start: () => Worker, limitMs: number) {
    this.#start = start;
    this.#limitMs = limitMs;
  }

  /** `signal` drops a request that is still waiting. */
  ask(request: Request, signal: AbortSignal): Promise<Answer> {
    const answer = this.#queue.then(() => {
      signal.throwIfAborted();
      return this.#run(request);
    });
    this.#queue = answer.catch(() => undefined);
    return answer;
  }

  async #run(request: Request): Promise<Answer> {
    const worker = (this.#worker ??= this.#start());
    let timer: ReturnType<typeof setTimeout> | undefined;
    const reply = await new Promise<Reply<Answer>>((settle) => {
      const giveUp = (problem: string): void => {
        worker.terminate();
        this.#worker = undefined;
        settle({ problem });
      };
      timer = setTimeout(giveUp, this.#limitMs, "It took too long.");
      worker.onerror = () => giveUp("Check your connection, then reload the page.");
      worker.onmessage = ({ data }: MessageEvent<Reply<Answer>>) => settle(data);
      worker.postMessage(request);
    });
    clearTimeout(timer);
    if ("problem" in reply) throw new Error(reply.problem);
    return reply.answer;
  }
}

/** The worker's side. */
export function serve<Request, Answer>(work: (request: Request) => Promise<Answer>): void {
  const reply = (message: Reply<Answer>): void => postMessage(message);
  addEventListener("message", ({ data }: MessageEvent<Request>) => {
    work(data).then(
      (answer) => reply({ answer }),
      (error: unknown) => reply({ problem: error instanceof Error ? error.message : String(error) }),
    );
  });
}
