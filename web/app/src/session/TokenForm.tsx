import { ApiError } from "@sidelight/client";
import { type ReactNode, useState } from "react";
import { api } from "../api";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { useAction } from "../ui/useAction";

async function signIn(entered: string): Promise<void> {
  // An app on an iPhone's home screen has cookies of its own, and no link opens in it.
  const code = /\/invite#(\S+)/.exec(entered)?.[1];
  if (code) return api.acceptInvitation({ code });
  try {
    await api.signIn({ token: tokenIn(entered.trim()) });
  } catch (error) {
    if (!(error instanceof ApiError) || error.status !== 401) throw error;
    throw new Error("That token is not right. Copy it again from the sign-in link.", { cause: error });
  }
}

/** People paste the whole sign-in link as often as the token. */
function tokenIn(entered: string): string {
  return (URL.canParse(entered) && new URL(entered).searchParams.get("token")) || entered;
}

interface TokenFormProps {
  variant: "primary" | "secondary";
  onSignedIn: () => void;
}

/** Signs in as the owner. */
export function TokenForm({ variant, onSignedIn }: TokenFormProps): ReactNode {
  const [token, setToken] = useState("");
  const { busy, problem, run } = useAction();
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        run(() => signIn(token).then(onSignedIn));
      }}
    >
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
      <Button type="submit" variant={variant} busy={busy}>
        Sign in
      </Button>
    </form>
  );
}
