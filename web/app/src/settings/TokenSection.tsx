import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Row, Section } from "../shell/Section";
import { Button } from "../ui/Button";
import ConfirmDialog from "../ui/ConfirmDialog";
import { Loaded } from "../ui/Loaded";
import type { Load } from "../ui/useLoad";

interface TokenSectionProps<Token> {
  title: string;
  lead: string;
  /** What one is called, such as "API token". */
  noun: string;
  emptyHint: string;
  load: Load<{ tokens: Token[] }>;
  row: (token: Token, revokeButton: ReactNode) => ReactNode;
  /** Absent while no token can be made. */
  mintDialog: ((close: () => void) => ReactNode) | undefined;
  revokeWarning: (name: ReactNode) => ReactNode;
  revoke: (id: string) => Promise<void>;
}

/** The tokens of one kind, which can be made and revoked. */
export function TokenSection<Token extends { id: string; name: string }>(props: TokenSectionProps<Token>): ReactNode {
  const { title, lead, noun, emptyHint, load, row, mintDialog, revokeWarning, revoke } = props;
  const [minting, setMinting] = useState(false);
  const [revoking, setRevoking] = useState<Token>();
  const add = (
    <Button size="sm" icon={Plus} disabled={!mintDialog} onClick={() => setMinting(true)}>
      New {noun}
    </Button>
  );
  const revokeButton = (token: Token): ReactNode => (
    <Button size="sm" aria-label={`Revoke ${token.name}`} onClick={() => setRevoking(token)}>
      Revoke
    </Button>
  );

  return (
    <Section title={title} lead={lead} action={add}>
      <Loaded load={load} what={`${noun}s`}>
        {({ tokens }) =>
          tokens.length === 0 ? (
            <Row title={`No ${noun}s yet`} detail={emptyHint} />
          ) : (
            tokens.map((token) => row(token, revokeButton(token)))
          )
        }
      </Loaded>
      {minting && mintDialog?.(() => setMinting(false))}
      {revoking && (
        <ConfirmDialog
          title={`Revoke this ${noun}?`}
          verb="Revoke"
          onConfirm={() => revoke(revoking.id)}
          onClose={() => setRevoking(undefined)}
        >
          {revokeWarning(<strong>{revoking.name}</strong>)}
        </ConfirmDialog>
      )}
    </Section>
  );
}
