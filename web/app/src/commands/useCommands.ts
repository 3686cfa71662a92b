import {
  type AgentInfo,
  type Command,
  type CommandList,
  type Readable,
  SourceList,
  type SourceListState,
  Store,
} from "@sidelight/client";
import { useEffect, useEffectEvent, useMemo, useState } from "react";
import { agentFrames } from "../agents/agentFrames";
import { api, describeError } from "../api";
import { openNewThread } from "../composer/outbox";
import { connection } from "../session/connection";
import { useStore } from "../ui/useStore";
import { withBuiltIns } from "./commands";

/** What every thread has. It comes at once, while a thread's own list may wait for its agent to start. */
const common = new SourceList(() => api.commands(), connection, ["state", "prompts"]);

const unwatched: Readable<SourceListState<CommandList>> = new Store({});

export interface Commands {
  all: Command[];
  /** Some are still to come. */
  loading: boolean;
  /** Why some are missing. */
  problem: string | undefined;
  retry: () => void;
}

interface Wanted {
  threadId: string | undefined;
  agent: AgentInfo | undefined;
  /** The draft begins with a slash. Until then nothing is fetched, because fetching can start the agent. */
  watching: boolean;
  /** The menu is open. Each opening fetches again. */
  open: boolean;
}

export function useCommands({ threadId, agent, watching, open }: Wanted): Commands {
  const agentId = agent?.id;
  const list = useMemo(
    () =>
      threadId === undefined || agentId === undefined
        ? common
        : new SourceList(() => api.commands(threadId), agentFrames(connection, threadId), ["state", "prompts"]),
    [threadId, agentId],
  );
  const { value, error } = useStore(watching ? list : unwatched);
  const fallback = useStore(watching ? common : unwatched).value;
  const listed = (value ?? fallback)?.commands;
  const [attempts, setAttempts] = useState(0);
  const [threadProblem, setThreadProblem] = useState<string>();
  const needsThread = threadId === undefined && agent?.folders !== undefined;

  function retry(): void {
    setAttempts((count) => count + 1);
    setThreadProblem(undefined);
    void (needsThread ? openNewThread() : list.refresh())
      .catch((failure: unknown) => setThreadProblem(describeError(failure)))
      .finally(() => setAttempts((count) => count - 1));
  }

  const onOpen = useEffectEvent(retry);
  useEffect(() => {
    if (open) onOpen();
  }, [open, list, needsThread]);

  const problem = threadProblem ?? (error === undefined ? value?.problem?.message : describeError(error));
  const loading = problem === undefined ? needsThread || !value : attempts > 0;
  const all = useMemo(() => withBuiltIns(listed), [listed]);
  return { all, loading, problem: loading ? undefined : problem, retry };
}
