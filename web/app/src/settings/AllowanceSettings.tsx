import type { AllowanceList } from "@sidelight/client";
import type { ReactNode } from "react";
import { api } from "../api";
import { formatMoment } from "../format";
import { Row, Section } from "../shell/Section";
import { Button } from "../ui/Button";
import { Loaded } from "../ui/Loaded";
import { toastOnFailure } from "../ui/toast";
import { useLoad } from "../ui/useLoad";

const loadAllowances = (): Promise<AllowanceList> => api.allowances();

export function AllowanceSettings(): ReactNode {
  const load = useLoad(loadAllowances);
  const revoke = (tool: string): void => toastOnFailure(api.revokeAllowance(tool).then(load.reload));

  return (
    <Section title="Remembered approvals">
      <Loaded load={load} what="approvals">
        {({ allowances }) =>
          allowances.length === 0 ? (
            <Row
              title="None yet"
              detail="A tool that you answer with “Always allow” is listed here until you revoke it."
            />
          ) : (
            allowances.map(({ tool, createdAt }) => (
              <Row key={tool} title={<code>{tool}</code>} detail={`Always allowed since ${formatMoment(createdAt)}`}>
                <Button size="sm" aria-label={`Revoke ${tool}`} onClick={() => revoke(tool)}>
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
