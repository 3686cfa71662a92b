import type { Budget } from "@sidelight/client";
import type { ReactNode } from "react";
import { api } from "../api";
import { formatCredits, formatMoment } from "../format";
import { Row } from "../shell/Section";
import { Loaded } from "../ui/Loaded";
import { useLoad } from "../ui/useLoad";
import { creditWords } from "./amounts";
import { BudgetMeter } from "./BudgetMeter";
import "../shell/document.css";

const loadBalance = (): ReturnType<typeof api.balance> => api.balance();

/** The person's own budget, and those that their groups share. */
export function BudgetRows(): ReactNode {
  return (
    <Loaded load={useLoad(loadBalance)} what="your credits">
      {({ budgets, renewsAt }) =>
        budgets.map((budget) => <BudgetRow key={budget.group ?? ""} budget={budget} renewsAt={renewsAt} />)
      }
    </Loaded>
  );
}

function BudgetRow({ budget: { group, spent, limit }, renewsAt }: { budget: Budget; renewsAt: number }): ReactNode {
  const title = group === undefined ? "Your budget" : `Shared by ${group}`;
  if (limit === undefined) {
    const detail = `${creditWords(spent)} used in the period that ends ${formatMoment(renewsAt)}`;
    return <Row title="No limit of your own" detail={detail} />;
  }
  const left = `${formatCredits(Math.max(0, limit - spent))} of ${creditWords(limit)} left`;
  return (
    <Row title={title} detail={left} footnote={`Renews ${formatMoment(renewsAt)}`}>
      <BudgetMeter label={title} spent={spent} limit={limit} />
    </Row>
  );
}
