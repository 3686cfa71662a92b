import { Store } from "@sidelight/client";
import type { ReactNode } from "react";
import { api, signedOut } from "../api";
import { hrefOf } from "../router";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { Loading } from "../ui/Placeholder";
import { useAction } from "../ui/useAction";
import { useStore } from "../ui/useStore";
import { Entrance } from "./Entrance";
import { knownSession } from "./session";
import { startup } from "./start";

const invitationCode = new Store(takeCode());
addEventListener("hashchange", () => invitationCode.set(takeCode()));

/** Moves it from the address to the history entry, where it survives a reload and is not seen or bookmarked. */
function takeCode(): string {
  if (location.hash) history.replaceState(location.hash.slice(1), "", location.pathname);
  return typeof history.state === "string" ? history.state : "";
}

async function accept(code: string): Promise<void> {
  await api.acceptInvitation({ code });
  location.replace(hrefOf(""));
}

export default function InvitePage(): ReactNode {
  const code = useStore(invitationCode);
  const isOut = useStore(signedOut);
  const isLoading = useStore(startup).phase === "loading" && !isOut;
  return (
    <main className="sign-in">
      <title>Invitation · Sidelight</title>
      {isLoading ? (
        <Loading>Connecting to Sidelight…</Loading>
      ) : (
        <Offer key={code} code={code} signedInAs={isOut ? undefined : knownSession()?.person.name} />
      )}
    </main>
  );
}

/** It waits for a click, because mail scanners open links and an invitation works once. */
function Offer({ code, signedInAs }: { code: string; signedInAs: string | undefined }): ReactNode {
  const { busy, problem, run } = useAction();
  const leave = (
    <a className="button button-secondary button-md" href={hrefOf("")}>
      <span className="truncate">{signedInAs === undefined ? "Go to sign-in" : `Stay signed in as ${signedInAs}`}</span>
    </a>
  );
  if (!code) {
    return (
      <Entrance
        title="This link is not whole"
        lead="Open the link just as it was sent, with the part after the # sign."
      >
        {leave}
      </Entrance>
    );
  }
  return (
    <Entrance
      title="Welcome to Sidelight"
      lead="This link works once, and signs in the browser in which you accept it."
    >
      {problem && <Notice tone="danger">{problem}</Notice>}
      {signedInAs !== undefined && !problem && (
        <Notice tone="warning">
          This browser is signed in as <strong>{signedInAs}</strong>. If the link is someone else’s, accepting it
          switches to their account and drops your unsent messages.
        </Notice>
      )}
      <Button variant="primary" busy={busy} onClick={() => run(() => accept(code))}>
        Accept and sign in
      </Button>
      {(signedInAs !== undefined || problem) && leave}
    </Entrance>
  );
}
