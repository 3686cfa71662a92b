import { randomUUID } from "node:crypto";
import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";
import type { Ask, Message, Thread } from "../../client/src/generated/protocol.ts";
import { send, type Stack, type Step } from "../support/index.ts";
import type { RealAgent } from "./catalogue.ts";

/** The wait may include the start of the agent, which takes some of them many seconds. */
const PATIENCE = { timeout: 60_000 };

/** One thread with a real agent, open in a page. */
export class Conversation {
  private constructor(
    private readonly stack: Stack,
    private readonly agent: RealAgent,
    readonly page: Page,
    private readonly path: string,
  ) {}

  static async start(stack: Stack, agent: RealAgent): Promise<Conversation> {
    const { id } = await stack.server.api<Thread>("POST", "/api/threads", {});
    return new Conversation(stack, agent, await stack.openPage({ path: `/threads/${id}` }), `/api/threads/${id}`);
  }

  thread(): Promise<Thread> {
    return this.stack.server.api("GET", this.path);
  }

  /** The agent's latest message in the page. */
  latest(): Locator {
    return this.page.getByRole("article", { name: "Agent" }).last();
  }

  /** The texts and calls of that message, from the top. A call is given as the name of its card. */
  drawn(): Promise<string[]> {
    return this.latest()
      .locator(".part-text, .part-tool")
      .evaluateAll((parts) =>
        parts.map((part) => {
          const card = part.querySelector('[aria-label^="App: "], [aria-label^="View: "]');
          return card?.getAttribute("aria-label") ?? part.textContent.trim();
        }),
      );
  }

  /** Text that is in the requests of a turn, and not in those that an agent makes on the side, as for a title. */
  get #inTurn(): string {
    return `"name":"${this.agent.shell.name}"`;
  }

  /** Queues replies for the requests of a turn that hold this text. */
  script(text: string, ...replies: Step[][]): Promise<void> {
    const conditions = [{ when: text }, { when: this.#inTurn }];
    return this.stack.model.reply(...replies.map((steps) => [...conditions, ...steps]));
  }

  /** Sends a message that the model gives these replies to, and returns its text. */
  async say(...replies: Step[][]): Promise<string> {
    const text = `Message ${randomUUID().slice(0, 8)}`;
    await this.script(text, ...replies);
    await send(this.page, text);
    return text;
  }

  /** Waits until the thread has asks, and returns them. */
  async asks(): Promise<Ask[]> {
    await expect.poll(() => this.thread(), PATIENCE).toMatchObject({ status: "waiting" });
    return (await this.thread()).asks;
  }

  /** Waits for the end of the turn that answers this message. */
  async answerTo(text: string): Promise<Message> {
    const answer = async () => {
      const { messages } = await this.thread();
      const asked = messages.findLastIndex(
        ({ role, parts }) => role === "user" && JSON.stringify(parts).includes(text),
      );
      return asked < 0 ? undefined : messages[asked + 1];
    };
    await expect.poll(answer, PATIENCE).toMatchObject({ open: false });
    return (await answer()) as Message;
  }

  /** The body of the model's latest request in the turn that answers this message. */
  async requestFor(text: string): Promise<string> {
    const bodies = (await this.stack.model.requests()).map(({ body }) => JSON.stringify(body));
    return bodies.findLast((body) => body.includes(text) && body.includes(this.#inTurn)) ?? "";
  }
}

/** A message's texts and calls, in order. */
export function outline({ parts }: Message): string[] {
  return parts.flatMap((part) => {
    if (part.kind === "text") return part.text.trim();
    return part.kind === "tool" ? `${part.tool ?? part.own?.category}: ${part.state}` : [];
  });
}
