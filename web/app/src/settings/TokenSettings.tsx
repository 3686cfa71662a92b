import { type McpToken, SourceList } from "@sidelight/client";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "../api";
import { formatMoment } from "../format";
import { threadPath } from "../router";
import { connection } from "../session/connection";
import { Row, Section } from "../shell/Section";
import { Button } from "../ui/Button";
import ConfirmDialog from "../ui/ConfirmDialog";
import { Link } from "../ui/Link";
import { Loaded } from "../ui/Loaded";
import { useSourceList } from "../ui/useSourceList";
import { TokenDialog } from "./TokenDialog";

const tokens = new SourceList(() => api.mcpTokens(), connection, []);

export function TokenSettings(): ReactNode {
  const load = useSourceList(tokens);
  const [minting, setMinting] = useState(false);
  const [revoking, setRevoking] = useState<McpToken>();
  const url = load.value?.url;
  const add = (
    <Button size="sm" icon={Plus} disabled={url === undefined} onClick={() => setMinting(true)}>
      New token
    </Button>
  );

  return (
    <Section
      title="Outside MCP clients"
      lead="A token lets another program call Sidelight’s tools at /mcp, and nothing else. It cannot approve calls or answer questions: those wait for you, with its views, in a thread of its own."
      action={add}
    >
      <Loaded load={load} what="tokens">
        {(list) =>
          list.tokens.length === 0 ? (
            <Row title="No tokens yet" detail="Make one for each client, such as Claude Code in your terminal." />
          ) : (
            list.tokens.map((token) => <TokenRow key={token.id} token={token} onRevoke={() => setRevoking(token)} />)
          )
        }
      </Loaded>
      {minting && url !== undefined && (
        <TokenDialog url={url} onMinted={load.reload} onClose={() => setMinting(false)} />
      )}
      {revoking && (
        <ConfirmDialog
          title="Revoke this token?"
          verb="Revoke"
          onConfirm={() => api.revokeMcpToken(revoking.id).then(tokens.refresh)}
          onClose={() => setRevoking(undefined)}
        >
          <strong>{revoking.name}</strong> will no longer be able to call tools. Its thread stays.
        </ConfirmDialog>
      )}
    </Section>
  );
}

function TokenRow({ token, onRevoke }: { token: McpToken; onRevoke: () => void }): ReactNode {
  const { name, threadId, createdAt } = token;
  return (
    <Row title={name} detail={`Made ${formatMoment(createdAt)}`}>
      <div className="form-actions">
        {threadId !== undefined && (
          <Link
            className="button button-ghost button-sm"
            to={threadPath(threadId)}
            aria-label={`Open thread of ${name}`}
          >
            Open thread
          </Link>
        )}
        <Button size="sm" aria-label={`Revoke ${name}`} onClick={onRevoke}>
          Revoke
        </Button>
      </div>
    </Row>
  );
}
