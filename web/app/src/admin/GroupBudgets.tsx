import type { Budget } from "@sidelight/client";
import type { ReactNode } from "react";
import { creditWords } from "../credits/amounts";
import { BudgetMeter } from "../credits/BudgetMeter";
import { formatCredits } from "../format";
import { Row, Section } from "../shell/Section";

export function GroupBudgets({ budgets }: { budgets: Budget[] }): ReactNode {
  return (
    <Section title="Group budgets" lead="For the current budget period, whichever dates are chosen above.">
      {budgets.map(({ group = "", spent, limit }) =>
        limit === undefined ? (
          <Row key={group} title={group} detail={`${creditWords(spent)} used, with no limit`} />
        ) : (
          <Row
            key={group}
            title={group}
            detail={`${formatCredits(Math.max(0, limit - spent))} of ${creditWords(limit)} left`}
          >
            <BudgetMeter label={group} spent={spent} limit={limit} />
          </Row>
        ),
      )}
    </Section>
  );
}
