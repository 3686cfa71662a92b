import { ApiError } from "@sidelight/client";
import { type ReactNode, useState } from "react";
import { api } from "../api";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { Logo } from "../ui/Logo";
import { Notice } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import "./sign-in.css";

async function signIn(entered: string): Promise<void> {
  try {
    await api.signIn({ token: tokenIn(entered.trim()) });
  } catch (error) {
    if (!(error instanceof ApiError) || error.status !== 401) throw error;
    throw new Error("That token is not right. Copy it again from the sign-in link.", { cause: error });
  }
  const address = new URL(location.href);
  address.searchParams.delete("signin");
  location.replace(address.pathname + address.search);
}

/** People paste the whole sign-in link as often as the token. */
function tokenIn(entered: string): string {
  return (URL.canParse(entered) && new URL(entered).searchParams.get("token")) || entered;
}

export default function SignInPage(): ReactNode {
  const [token, setToken] = useState("");
  const { busy, problem, run } = useAction();
  const linkFailed = new URLSearchParams(location.search).get("signin") === "failed";

  return (
    <main className="sign-in">
      <title>Sign in · Sidelight</title>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          run(() => signIn(token));
        }}
      >
        <header>
          <Logo size={40} />
          <h1>Sign in to Sidelight</h1>
          <p>Open the link that Sidelight printed when it started, or paste its token here.</p>
        </header>
        {linkFailed && !problem && (
          <Notice tone="warning">That sign-in link did not work. Use the one that Sidelight printed last.</Notice>
        )}
        <Field label="Token" problem={problem}>
          {(control) => (
            <input
              {...control}
              type="password"
              autoComplete="current-password"
              autoFocus
              required
              value={token}
              onChange={(event) => setToken(event.target.value)}
            />
          )}
        </Field>
        <Button type="submit" variant="primary" busy={busy}>
          Sign in
        </Button>
      </form>
    </main>
  );
}
