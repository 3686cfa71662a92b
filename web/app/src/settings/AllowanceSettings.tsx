import type { ReactNode } from "react";
import { formatMoment } from "../format";
import { Row, Section } from "../shell/Section";
import { Button } from "../ui/Button";
import { Loaded } from "../ui/Loaded";
import { useSourceList } from "../ui/useSourceList";
import { allowances, revokeAllowance } from "./allowances";

export function AllowanceSettings(): ReactNode {
  const load = useSourceList(allowances);
  return (
    <Section title="Remembered approvals">
      <Loaded load={load} what="approvals">
        {({ tools }) =>
          tools.length === 0 ? (
            <Row
              title="None yet"
              detail="A tool that you answer with “Always allow” is listed here until you revoke it. Coding agents keep the answers for their own tools themselves."
            />
          ) : (
            tools.map(({ tool, createdAt }) => (
              <Row key={tool} title={<code>{tool}</code>} detail={`Always allowed since ${formatMoment(createdAt)}`}>
                <Button size="sm" aria-label={`Revoke ${tool}`} onClick={() => revokeAllowance(tool)}>
                  Revoke
                </Button>
              </Row>
            ))
          )
        }
      </Loaded>
    </Section>
  );
}
