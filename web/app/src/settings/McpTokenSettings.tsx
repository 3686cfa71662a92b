import { type McpToken, SourceList } from "@sidelight/client";
import type { ReactNode } from "react";
import { api } from "../api";
import { formatMoment } from "../format";
import { threadPath } from "../router";
import { connection } from "../session/connection";
import { Row } from "../shell/Section";
import { Link } from "../ui/Link";
import { useSourceList } from "../ui/useSourceList";
import { McpTokenDialog } from "./McpTokenDialog";
import { TokenSection } from "./TokenSection";

const tokens = new SourceList(() => api.mcpTokens(), connection, []);

export function McpTokenSettings(): ReactNode {
  const load = useSourceList(tokens);
  const list = load.value;
  return (
    <TokenSection
      title="Outside MCP clients"
      lead="A token lets another program call Sidelight’s tools at /mcp, and nothing else. It cannot approve calls or answer questions: those wait for you, with its views, in a thread of its own."
      noun="token"
      emptyHint="Make one for each client, such as Claude Code in your terminal."
      load={load}
      row={(token, revokeButton) => <McpTokenRow key={token.id} token={token} revokeButton={revokeButton} />}
      mintDialog={list && ((close) => <McpTokenDialog url={list.url} onMinted={load.reload} onClose={close} />)}
      revokeWarning={(name) => <>{name} will no longer be able to call tools. Its thread stays.</>}
      revoke={(id) => api.revokeMcpToken(id).then(tokens.refresh)}
    />
  );
}

function McpTokenRow({ token, revokeButton }: { token: McpToken; revokeButton: ReactNode }): ReactNode {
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
        {revokeButton}
      </div>
    </Row>
  );
}
