import {
  type AgentControls,
  type AgentOption,
  type OptionValue,
  type Readable,
  SourceList,
  type SourceListState,
  Store,
} from "@sidelight/client";
import { useEffect, useMemo, useRef, useState } from "react";
import { api, describeError } from "../api";
import { openNewThread } from "../composer/outbox";
import { connection } from "../session/connection";
import { useStore } from "../ui/useStore";
import { agentFrames } from "./agentFrames";

const noThread: Readable<SourceListState<AgentControls>> = new Store({});

export interface Controls extends AgentControls {
  /** False until the first answer, so that nothing is offered and then taken away. */
  settled: boolean;
  /** What is in flight: the id of an option, or `STARTING`. */
  pending: string | typeof STARTING | undefined;
  /** Why the last request came to nothing. */
  problem: string | undefined;
  dismiss: () => void;
  /** Starts the agent to learn its options. */
  start: () => void;
  set: (option: AgentOption, value: OptionValue) => void;
}

export const STARTING = Symbol("starting");

interface Attempt {
  /** It is shown only there. */
  threadId: string | undefined;
  agentId: string;
  subject: NonNullable<Controls["pending"]>;
  done?: boolean;
  problem?: string;
}

interface Session {
  threadId: string | undefined;
  agentId: string;
  folder: string | undefined;
  /** A turn is under way. */
  busy: boolean;
}

export function useControls({ threadId, agentId, folder, busy }: Session): Controls {
  const list = useMemo(
    () =>
      threadId && agentId
        ? new SourceList(() => api.controls(threadId), agentFrames(connection, threadId), [])
        : undefined,
    [threadId, agentId],
  );
  const { value, error } = useStore(list ?? noThread);
  const [attempt, setAttempt] = useState<Attempt>();
  const here = attempt?.threadId === threadId && attempt?.agentId === agentId ? attempt : undefined;

  // A request can outlast the render in which there was no thread yet.
  const latestList = useRef(list);

  useEffect(() => {
    latestList.current = list;
    // A turn fills the context, and another folder means another session.
    void list?.refresh();
  }, [list, busy, folder]);

  async function run(subject: Attempt["subject"], work: (threadId: string) => Promise<unknown>): Promise<void> {
    let current: Attempt = { threadId, agentId, subject };
    setAttempt(current);
    let problem: string | undefined;
    try {
      const id = threadId ?? (await openNewThread());
      setAttempt((current = { ...current, threadId: id }));
      await work(id);
    } catch (failure) {
      problem = describeError(failure);
    }
    // Read back in turn with the other fetches, so that an older answer cannot land on top of it.
    await latestList.current?.refresh();
    setAttempt((latest) => (latest === current ? { ...current, done: true, problem } : latest));
  }

  async function start(id: string): Promise<void> {
    const started = await api.controls(id, { start: "true" });
    if (started.options.length === 0) throw new Error("This agent has no options.");
  }

  const options = value?.options ?? [];
  // The agent has started after all, for a message or for its commands.
  const overtaken = here?.subject === STARTING && options.length > 0;
  return {
    options,
    context: value?.context,
    settled: !list || value !== undefined || error !== undefined,
    pending: here?.done ? undefined : here?.subject,
    problem: overtaken ? undefined : here?.problem,
    dismiss: () => setAttempt(undefined),
    start: () => void run(STARTING, start),
    set: ({ id }, chosen) => void run(id, (thread) => api.setOption(thread, { id, value: chosen })),
  };
}
