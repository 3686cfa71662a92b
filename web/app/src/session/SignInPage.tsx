import { type ReactNode, useEffect } from "react";
import { api } from "../api";
import { hrefOf } from "../router";
import { recall, remember } from "../storage";
import { Disclosure } from "../ui/Disclosure";
import { Loaded } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { useLoad } from "../ui/useLoad";
import { Entrance } from "./Entrance";
import { knownSession } from "./session";
import { TokenForm } from "./TokenForm";

const NEXT_KEY = "afterSignIn";

/** By the `signin` parameter with which the server sends a browser back. */
const FAILURES = new Map([
  ["failed", "That sign-in link did not work. Use the one that Sidelight printed last."],
  ["expired", "That sign-in took too long, or began in another browser. Start again from here."],
  ["refused", "The sign-in was cancelled, or your identity provider refused it."],
  ["not_allowed", "Your account is in no group that may use Sidelight. Ask an admin for access."],
  ["disabled", "Your account has been disabled here. Ask an admin if that is a mistake."],
  ["provider", "The identity provider did not answer as it should. Try again, and tell an admin if it goes on."],
]);

const loadOptions = (): ReturnType<typeof api.signInOptions> => api.signInOptions();

export default function SignInPage(): ReactNode {
  const load = useLoad(loadOptions);

  useEffect(() => {
    // The person may have signed in in another tab.
    const check = (): void => void api.session().then(goOn, () => undefined);
    addEventListener("focus", check);
    return () => removeEventListener("focus", check);
  }, []);

  return (
    <main className="sign-in">
      <title>Sign in · Sidelight</title>
      <Loaded load={load} what="the sign-in page">
        {({ provider }) => (provider === undefined ? <WithToken /> : <WithProvider name={provider} />)}
      </Loaded>
    </main>
  );
}

function WithToken(): ReactNode {
  return (
    <Entrance
      title="Sign in to Sidelight"
      lead="Open the link that Sidelight printed when it started, or paste its token here."
    >
      <Reason />
      <TokenForm variant="primary" onSignedIn={goOn} />
      <p className="sign-in-aside">Invited? Open your link or paste it above, or ask an admin for a new one.</p>
    </Entrance>
  );
}

function WithProvider({ name }: { name: string }): ReactNode {
  const next = wantedPage();
  return (
    <Entrance title="Sign in to Sidelight" lead="Use your work account.">
      <Reason />
      <a
        className="button button-primary button-md"
        href={hrefOf(`login/provider?next=${encodeURIComponent(next)}`)}
        onClick={() => remember("sessionStorage", NEXT_KEY, next)}
      >
        <span className="truncate">Sign in with {name}</span>
      </a>
      <Disclosure summary="Use the server’s token">
        <TokenForm variant="secondary" onSignedIn={goOn} />
      </Disclosure>
    </Entrance>
  );
}

function Reason(): ReactNode {
  const failure = FAILURES.get(new URLSearchParams(location.search).get("signin") ?? "");
  if (knownSession()) return <Notice>Your session has ended. Unsent messages are kept in this tab.</Notice>;
  return failure && <Notice tone="warning">{failure}</Notice>;
}

/** A failed attempt ends at the first page, so the one that was asked for is kept through it. */
function wantedPage(): string {
  if (!new URLSearchParams(location.search).has("signin")) return location.pathname + location.search;
  return recall("sessionStorage", NEXT_KEY) ?? hrefOf("");
}

function goOn(): void {
  history.replaceState(null, "", location.origin + wantedPage());
  location.reload();
}
