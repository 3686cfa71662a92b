import type { McpConnection } from "@sidelight/client";
import { LogIn, RotateCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "../api";
import { pageAt } from "../asks/address";
import { formatDuration } from "../format";
import { useIsAdmin } from "../session/session";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { useNow } from "../ui/useNow";
import { connections, needsAttention } from "./connections";

/** Why a server cannot be used, and the one step that may help. */
export function ServerTrouble({ server }: { server: McpConnection }): ReactNode {
  if (!needsAttention(server)) return null;
  return server.state === "needsSignIn" ? <SignIn server={server} /> : <Failure server={server} />;
}

function Failure({ server }: { server: McpConnection }): ReactNode {
  const { busy, problem, run } = useAction();
  const isAdmin = useIsAdmin();
  const retry = (
    <Button
      size="sm"
      icon={RotateCw}
      busy={busy || server.state === "starting"}
      onClick={() => run(() => api.restartConnection(server.id).then(connections.refresh))}
    >
      Try now
    </Button>
  );
  return (
    <Notice tone="danger" action={retry}>
      {problem ?? server.error ?? "It stopped, and gave no reason."}
      {server.file !== undefined && (
        <span className="notice-aside">
          {isAdmin ? "If you edit its file, restart Sidelight." : "If this goes on, tell an admin."}
        </span>
      )}
      {server.retryAt !== undefined && <NextTry at={server.retryAt} />}
    </Notice>
  );
}

/** Kept from screen readers, which would read the whole alert again each second. */
function NextTry({ at }: { at: number }): ReactNode {
  const seconds = Math.ceil((at - useNow(1_000)) / 1_000);
  return (
    <span className="notice-aside" aria-hidden>
      {seconds > 0
        ? `Trying again in ${seconds < 60 ? `${seconds} s` : formatDuration(seconds * 1_000)}.`
        : "Trying again…"}
    </span>
  );
}

function SignIn({ server }: { server: McpConnection }): ReactNode {
  const { busy, problem, run } = useAction();
  const [page, setPage] = useState<URL>();

  async function start(): Promise<void> {
    const url = pageAt((await api.signInToConnection(server.id)).url);
    if (!url) throw new Error("Its sign-in address is not that of a web page.");
    setPage(url);
    open(url, "_blank", "noopener,noreferrer");
  }

  const signIn = (
    <Button size="sm" icon={LogIn} busy={busy} onClick={() => run(start)}>
      Sign in
    </Button>
  );
  return (
    <Notice tone={problem ? "danger" : "warning"} action={signIn}>
      {problem ?? server.error ?? "Sign in to use its tools."}
      {page && !problem && (
        <span className="notice-aside">
          Finish in the other tab. If none opened, go to{" "}
          <a href={page.href} target="_blank" rel="noopener noreferrer">
            {page.host}
          </a>
          .
        </span>
      )}
    </Notice>
  );
}
