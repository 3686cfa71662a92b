import { type ApiToken, SourceList } from "@sidelight/client";
import type { ReactNode } from "react";
import { api } from "../api";
import { formatMoment } from "../format";
import { connection } from "../session/connection";
import { Row } from "../shell/Section";
import { useNow } from "../ui/useNow";
import { useSourceList } from "../ui/useSourceList";
import { ApiTokenDialog } from "./ApiTokenDialog";
import { SCOPES } from "./scopes";
import { TokenSection } from "./TokenSection";

const tokens = new SourceList(() => api.apiTokens(), connection, []);

export function ApiTokenSettings(): ReactNode {
  const load = useSourceList(tokens);
  return (
    <TokenSection
      title="API tokens"
      lead="For your scripts. An API token acts as you in your threads, through the REST API, as far as its scopes allow. It does not work at /mcp."
      noun="API token"
      emptyHint="Make one for each script, with only the scopes that it needs."
      load={load}
      row={(token, revokeButton) => <ApiTokenRow key={token.id} token={token} revokeButton={revokeButton} />}
      mintDialog={(close) => <ApiTokenDialog onMinted={load.reload} onClose={close} />}
      revokeWarning={(name) => <>Whatever uses {name} will be refused at once. Your threads stay.</>}
      revoke={(id) => api.revokeApiToken(id).then(tokens.refresh)}
    />
  );
}

function ApiTokenRow({ token, revokeButton }: { token: ApiToken; revokeButton: ReactNode }): ReactNode {
  const { name, scopes, expiresAt, usedAt } = token;
  const expiry = `${expiresAt > useNow(60_000) ? "Expires" : "Expired"} ${formatMoment(expiresAt)}`;
  const use = usedAt === undefined ? "Never used" : `Last used around ${formatMoment(usedAt)}`;
  const labels = SCOPES.filter(({ scope }) => scopes.includes(scope)).map(({ label }) => label);
  return (
    <Row title={name} detail={labels.join(", ")} footnote={`${expiry} · ${use}`}>
      {revokeButton}
    </Row>
  );
}
