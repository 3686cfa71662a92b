import { type ApiToken, SourceList } from "@sidelight/client";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "../api";
import { formatMoment } from "../format";
import { connection } from "../session/connection";
import { Row, Section } from "../shell/Section";
import { Button } from "../ui/Button";
import ConfirmDialog from "../ui/ConfirmDialog";
import { Loaded } from "../ui/Loaded";
import { useNow } from "../ui/useNow";
import { useSourceList } from "../ui/useSourceList";
import { ApiTokenDialog } from "./ApiTokenDialog";
import { SCOPES } from "./scopes";

const tokens = new SourceList(async () => (await api.apiTokens()).tokens, connection, []);

export function ApiTokenSettings(): ReactNode {
  const load = useSourceList(tokens);
  const [minting, setMinting] = useState(false);
  const [revoking, setRevoking] = useState<ApiToken>();
  const add = (
    <Button size="sm" icon={Plus} onClick={() => setMinting(true)}>
      New API token
    </Button>
  );

  return (
    <Section
      title="API tokens"
      lead="For your scripts. An API token acts as you in your threads, through the REST API, as far as its scopes allow. It does not work at /mcp."
      action={add}
    >
      <Loaded load={load} what="API tokens">
        {(list) =>
          list.length === 0 ? (
            <Row title="No API tokens yet" detail="Make one for each script, with only the scopes that it needs." />
          ) : (
            list.map((token) => <ApiTokenRow key={token.id} token={token} onRevoke={() => setRevoking(token)} />)
          )
        }
      </Loaded>
      {minting && <ApiTokenDialog onMinted={load.reload} onClose={() => setMinting(false)} />}
      {revoking && (
        <ConfirmDialog
          title="Revoke this API token?"
          verb="Revoke"
          onConfirm={() => api.revokeApiToken(revoking.id).then(tokens.refresh)}
          onClose={() => setRevoking(undefined)}
        >
          Whatever uses <strong>{revoking.name}</strong> will be refused at once. Your threads stay.
        </ConfirmDialog>
      )}
    </Section>
  );
}

function ApiTokenRow({ token, onRevoke }: { token: ApiToken; onRevoke: () => void }): ReactNode {
  const { name, scopes, expiresAt, usedAt } = token;
  const expiry = `${expiresAt > useNow(60_000) ? "Expires" : "Expired"} ${formatMoment(expiresAt)}`;
  const use = usedAt === undefined ? "Never used" : `Last used around ${formatMoment(usedAt)}`;
  const labels = SCOPES.filter(({ scope }) => scopes.includes(scope)).map(({ label }) => label);
  return (
    <Row title={name} detail={labels.join(", ")} footnote={`${expiry} · ${use}`}>
      <Button size="sm" aria-label={`Revoke ${name}`} onClick={onRevoke}>
        Revoke
      </Button>
    </Row>
  );
}
