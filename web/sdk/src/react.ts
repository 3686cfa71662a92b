"use client";

import { useEffect, useRef, useState } from "react";
import { connect, type Context, type HostContext, type Options, type Sidelight, type Tool } from "./index.ts";

export interface HookOptions extends Options {
  /** What the agent reads while this component is mounted. */
  context?: Context;
  /** What the agent can do while this component is mounted. The array need not keep its identity. */
  tools?: Tool[];
}

export interface Connection {
  /** Undefined on a server, and in the first render. */
  sidelight?: Sidelight;
  /** Undefined until the chat has answered, and so outside a frame. */
  hostContext?: HostContext;
}

/** Offers a component's context and tools to the chat. The agent always reaches those of the latest render. */
export function useSidelight(options: HookOptions): Connection {
  const [sidelight, setSidelight] = useState<Sidelight>();
  const [hostContext, setHostContext] = useState<HostContext>();
  const latest = useRef(options);
  useEffect(() => {
    latest.current = options;
  });

  const { host } = options;
  useEffect(() => {
    const connection = connect({ host });
    setSidelight(connection);
    const added = [connection.onHost(setHostContext), connection.addContext(() => latest.current.context)];
    return () => added.forEach((remove) => remove());
  }, [host]);

  // JSON leaves `execute` out, so a new closure alone does not register the tools again.
  const descriptors = JSON.stringify(options.tools ?? []);
  useEffect(() => {
    const added = (JSON.parse(descriptors) as Tool[]).map((tool) =>
      connect({ host }).addTool({
        ...tool,
        execute(input, call) {
          const current = latest.current.tools?.find(({ name }) => name === tool.name);
          if (!current) throw new Error(`The app has no tool ${tool.name}`);
          return current.execute(input, call);
        },
      }),
    );
    return () => added.forEach((remove) => remove());
  }, [host, descriptors]);

  return { sidelight, hostContext };
}
