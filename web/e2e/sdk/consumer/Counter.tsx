import type { Tool } from "@sidelight/sdk";
import { useSidelight } from "@sidelight/sdk/react";
import { StrictMode, useState } from "react";

function Counter({ host }: { host: string }) {
  const [count, setCount] = useState(0);
  const add: Tool = {
    name: "add",
    description: "Adds one.",
    annotations: { readOnlyHint: true },
    execute() {
      setCount(count + 1);
      return `It was ${count}`;
    },
  };
  const { hostContext, sidelight } = useSidelight({ host, context: { data: { tally: count } }, tools: [add] });
  // @ts-expect-error The declarations arrive, and are not `any`.
  void sidelight?.missing;
  return <p>{`Count ${count}, ${hostContext?.theme ?? "alone"}`}</p>;
}

export function Page({ host }: { host: string }) {
  const [shown, setShown] = useState(true);
  return (
    <StrictMode>
      {shown && <Counter host={host} />}
      <button onClick={() => setShown(false)}>Remove</button>
    </StrictMode>
  );
}
