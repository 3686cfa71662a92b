import { Unplug } from "lucide-react";
import { lazy, type ReactNode, Suspense } from "react";
import { signedOut } from "../api";
import { useRoute } from "../router";
import { start, startup } from "../session/start";
import { Button } from "../ui/Button";
import { Loading, Placeholder } from "../ui/Placeholder";
import { useStore } from "../ui/useStore";
import { Shell } from "./Shell";

const InvitePage = lazy(() => import("../session/InvitePage"));
const SignInPage = lazy(() => import("../session/SignInPage"));

export function App(): ReactNode {
  const state = useStore(startup);
  const isInvited = useRoute().page === "invite";
  if (useStore(signedOut) || isInvited) {
    return <Suspense>{isInvited ? <InvitePage /> : <SignInPage />}</Suspense>;
  }
  if (state.phase === "ready") return <Shell />;
  return (
    <main className="page">
      {state.phase === "failed" ? (
        <Placeholder icon={Unplug} title="Not connected" action={<Button onClick={() => void start()}>Try now</Button>}>
          {state.problem} This page keeps trying.
        </Placeholder>
      ) : (
        <Loading>Connecting to Sidelight…</Loading>
      )}
    </main>
  );
}
