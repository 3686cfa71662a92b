import type { ReactNode } from "react";
import { Button } from "./Button";
import { Notice } from "./Notice";
import { Loading } from "./Placeholder";
import type { Load } from "./useLoad";

interface LoadedProps<T> {
  load: Load<T>;
  /** Completes "Loading …". */
  what: string;
  children: (value: T) => ReactNode;
}

export function Loaded<T>({ load, what, children }: LoadedProps<T>): ReactNode {
  if (load.value !== undefined) return children(load.value);
  if (load.problem === undefined) return <Loading>{`Loading ${what}…`}</Loading>;
  const retry = (
    <Button size="sm" onClick={load.reload}>
      Try again
    </Button>
  );
  return (
    <Notice tone="danger" action={retry}>
      {load.problem}
    </Notice>
  );
}
