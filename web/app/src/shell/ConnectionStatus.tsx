import { type ReactNode, useSyncExternalStore } from "react";
import { connection } from "../session/connection";
import { Button } from "../ui/Button";
import { Spinner } from "../ui/Spinner";
import { useStore } from "../ui/useStore";

function watchNetwork(listener: () => void): () => void {
  addEventListener("online", listener);
  addEventListener("offline", listener);
  return () => {
    removeEventListener("online", listener);
    removeEventListener("offline", listener);
  };
}

export function ConnectionStatus(): ReactNode {
  const state = useStore(connection.state);
  const online = useSyncExternalStore(watchNetwork, () => navigator.onLine);
  return (
    <div className="connection-slot" role="status">
      {state === "reconnecting" && (
        <div className="connection">
          <Spinner />
          {online ? "Reconnecting to Sidelight…" : "You are offline. This page will catch up."}
          <Button variant="ghost" size="sm" onClick={() => connection.check()}>
            Try now
          </Button>
        </div>
      )}
      {state === "outdated" && (
        <div className="connection">
          Sidelight has been updated.
          <Button variant="ghost" size="sm" onClick={() => location.reload()}>
            Reload
          </Button>
        </div>
      )}
    </div>
  );
}
